/* The GL context. Everything is drawn into framebuffer objects, so any provider in context.h will do. */
#pragma once

#include "base/error.h"
#include "draw/view/settings.h"

#include <GL/glcorearb.h>

// clang-format off
#define SR_GL_FUNCTIONS(F) \
    F(ActiveTexture, ACTIVETEXTURE) \
    F(AttachShader, ATTACHSHADER) \
    F(BindBuffer, BINDBUFFER) \
    F(BindFramebuffer, BINDFRAMEBUFFER) \
    F(BindTexture, BINDTEXTURE) \
    F(BindVertexArray, BINDVERTEXARRAY) \
    F(BlendFuncSeparate, BLENDFUNCSEPARATE) \
    F(BufferData, BUFFERDATA) \
    F(CheckFramebufferStatus, CHECKFRAMEBUFFERSTATUS) \
    F(Clear, CLEAR) \
    F(ClearBufferuiv, CLEARBUFFERUIV) \
    F(ClearDepth, CLEARDEPTH) \
    F(ClipControl, CLIPCONTROL) \
    F(CompileShader, COMPILESHADER) \
    F(CreateProgram, CREATEPROGRAM) \
    F(CreateShader, CREATESHADER) \
    F(DeleteFramebuffers, DELETEFRAMEBUFFERS) \
    F(DeleteShader, DELETESHADER) \
    F(DeleteTextures, DELETETEXTURES) \
    F(DepthFunc, DEPTHFUNC) \
    F(Disable, DISABLE) \
    F(DisableVertexAttribArray, DISABLEVERTEXATTRIBARRAY) \
    F(DrawArrays, DRAWARRAYS) \
    F(DrawBuffers, DRAWBUFFERS) \
    F(DrawElements, DRAWELEMENTS) \
    F(Enable, ENABLE) \
    F(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY) \
    F(Flush, FLUSH) \
    F(FramebufferTexture2D, FRAMEBUFFERTEXTURE2D) \
    F(GenBuffers, GENBUFFERS) \
    F(GenFramebuffers, GENFRAMEBUFFERS) \
    F(GenTextures, GENTEXTURES) \
    F(GenVertexArrays, GENVERTEXARRAYS) \
    F(GetError, GETERROR) \
    F(GetIntegerv, GETINTEGERV) \
    F(GetProgramInfoLog, GETPROGRAMINFOLOG) \
    F(GetProgramiv, GETPROGRAMIV) \
    F(GetShaderInfoLog, GETSHADERINFOLOG) \
    F(GetString, GETSTRING) \
    F(GetStringi, GETSTRINGI) \
    F(GetUniformLocation, GETUNIFORMLOCATION) \
    F(LinkProgram, LINKPROGRAM) \
    F(PixelStorei, PIXELSTOREI) \
    F(ReadBuffer, READBUFFER) \
    F(ReadPixels, READPIXELS) \
    F(Scissor, SCISSOR) \
    F(ShaderSource, SHADERSOURCE) \
    F(TexImage2D, TEXIMAGE2D) \
    F(TexParameteri, TEXPARAMETERI) \
    F(TexSubImage2D, TEXSUBIMAGE2D) \
    F(Uniform1i, UNIFORM1I) \
    F(Uniform4fv, UNIFORM4FV) \
    F(UseProgram, USEPROGRAM) \
    F(VertexAttribIPointer, VERTEXATTRIBIPOINTER) \
    F(VertexAttribPointer, VERTEXATTRIBPOINTER) \
    F(Viewport, VIEWPORT)
// clang-format on

#define SR_GL_MEMBER(name, upper) PFNGL##upper##PROC name;

typedef struct sr_context sr_context;

/* Functions come from the context's own loader: one linked by name may belong to another GL library. */
typedef struct {
    sr_context *context;
    sr_gl_renderer renderer;
    SR_GL_FUNCTIONS(SR_GL_MEMBER)
} sr_gl;

/* Loads the driver and makes a GL 3.3 context, which is slow. Any thread may call. sr_gl_open tells if it failed. */
sr_gl *sr_gl_create(sr_gl_source source);
/* Makes it current on this thread, and finds its functions. */
bool sr_gl_open(sr_gl *gl, sr_error *error);
/* Every GL object goes with the context. */
void sr_gl_close(sr_gl **gl);

/* Each stage's source is the pieces joined, up to a NULL. 0 on failure. */
GLuint sr_gl_program(const sr_gl *gl, const char *const *vertex, const char *const *fragment, sr_error *error);
