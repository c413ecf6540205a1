/* What the XML formats share around expat: where a document starts, places in it, and messages. */
#pragma once

#include "base/file.h"

#include <expat.h>

enum { SR_XML_DEEPEST = 64 };

typedef struct {
    XML_Parser parser; /* only while it parses */
    const char *file;
    int lines_skipped;
    XML_StartElementHandler on_start;
    XML_EndElementHandler on_end;
    XML_CharacterDataHandler on_text; /* or NULL */
} sr_xml;

/* Whether the content opens as XML does, even if it is damaged further on. */
bool sr_xml_recognised(sr_bytes bytes);
/* A handler that fails sets the error and calls XML_StopParser. */
bool sr_xml_parse(sr_xml *xml, sr_bytes bytes, void *context, sr_error *error);
/* For handlers. */
sr_where sr_xml_here(const sr_xml *xml);
