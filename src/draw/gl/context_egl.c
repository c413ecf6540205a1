/* Contexts with no surface, on one of EGL's devices. Naming the device needs no display server, and keeps a GPU's
 * driver from answering when software is wanted, as it may on the "surfaceless" platform. */
#include "draw/gl/context.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEVICES = 64 };

typedef struct {
    PFNEGLGETPROCADDRESSPROC GetProcAddress;
    PFNEGLQUERYDEVICESEXTPROC QueryDevicesEXT;
    PFNEGLQUERYDEVICESTRINGEXTPROC QueryDeviceStringEXT;
    PFNEGLGETPLATFORMDISPLAYEXTPROC GetPlatformDisplayEXT;
    PFNEGLINITIALIZEPROC Initialize;
    PFNEGLQUERYAPIPROC QueryAPI;
    PFNEGLBINDAPIPROC BindAPI;
    PFNEGLCREATECONTEXTPROC CreateContext;
    PFNEGLDESTROYCONTEXTPROC DestroyContext;
    PFNEGLMAKECURRENTPROC MakeCurrent;
    PFNEGLGETERRORPROC GetError;
    EGLDisplay display;
    EGLContext own;
} egl;

typedef struct {
    EGLDeviceEXT items[MOST_DEVICES];
    EGLint count;
} devices;

#define LOAD(name) (self->name = (__typeof__(self->name))self->GetProcAddress("egl" #name))

static devices list_devices(egl *self, void *library)
{
    devices all = {0};
    self->GetProcAddress = (PFNEGLGETPROCADDRESSPROC)dlsym(library, "eglGetProcAddress");
    if (self->GetProcAddress && LOAD(QueryDevicesEXT) && LOAD(QueryDeviceStringEXT) && LOAD(GetPlatformDisplayEXT) &&
        LOAD(Initialize) && LOAD(QueryAPI) && LOAD(BindAPI) && LOAD(CreateContext) && LOAD(DestroyContext) &&
        LOAD(MakeCurrent) && LOAD(GetError))
        self->QueryDevicesEXT(MOST_DEVICES, all.items, &all.count);
    return all;
}

static bool is_software(const egl *self, EGLDeviceEXT device)
{
    const char *extensions = self->QueryDeviceStringEXT(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

/* Returns EGL's error code. The display is never terminated, since everyone in the process shares it. */
static EGLint open_device(egl *self, EGLDeviceEXT device)
{
    static const EGLint wanted[] = {
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    const EGLenum api = self->QueryAPI();
    self->display = self->GetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (self->display && self->Initialize(self->display, NULL, NULL) && self->BindAPI(EGL_OPENGL_API))
        self->own = self->CreateContext(self->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    const EGLint fault = self->GetError();
    self->BindAPI(api);
    return fault;
}

/* Takes the first device of that kind that works. `absent` is what to say if there is none to try. */
static bool open_first(egl *self, const devices *all, bool software, const char *absent, sr_error *error)
{
    EGLint fault = 0;
    for (int i = 0; i < all->count && !self->own; i++)
        if (is_software(self, all->items[i]) == software)
            fault = open_device(self, all->items[i]);
    if (self->own)
        return true;
    if (!fault)
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "%s", absent);
    return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "EGL gave no OpenGL 3.3 context (error 0x%x); %s", fault,
                   software ? "is Mesa's llvmpipe installed?" : "may this user open the GPU's files in /dev?");
}

static bool create_in_software(void *context, void *library, sr_error *error)
{
    const devices all = list_devices(context, library);
    return open_first(context, &all, true, "EGL has no software device; install Mesa's EGL driver", error);
}

static bool create_on_gpu(void *context, void *library, sr_error *error)
{
    egl *self = context;
    const devices all = list_devices(self, library);
    const char *chosen = getenv("SPARKREEL_GPU");
    if (!chosen || !*chosen)
        return open_first(self, &all, false, "EGL lists no GPU on this machine; leave out --gl gpu to draw in software",
                          error);
    char *end = NULL;
    const long index = strtol(chosen, &end, 10);
    if (*end || index < 0 || index >= all.count)
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE,
                       "SPARKREEL_GPU is \"%s\", but EGL lists %d device%s, numbered from 0", chosen, all.count,
                       all.count == 1 ? "" : "s");
    const devices one = {{all.items[index]}, 1};
    return open_first(self, &one, is_software(self, one.items[0]), "", error);
}

static bool enter(void *context)
{
    const egl *self = context;
    return self->MakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, self->own);
}

static void leave(void *context)
{
    const egl *self = context;
    self->MakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

static sr_gl_function find(void *context, const char *name)
{
    const egl *self = context;
    return self->GetProcAddress(name);
}

static void destroy(void *context)
{
    const egl *self = context;
    self->DestroyContext(self->display, self->own);
}

const sr_context_provider sr_context_egl = {"egl", "libEGL.so.1", sizeof(egl), create_in_software,
                                            enter, leave,         find,        destroy};
const sr_context_provider sr_context_gpu = {"gpu", "libEGL.so.1", sizeof(egl), create_on_gpu,
                                            enter, leave,         find,        destroy};
