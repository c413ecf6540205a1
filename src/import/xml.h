/* What the XML formats share around expat: where a document starts, places in it, and messages. */
#pragma once

#include "base/file.h"

#include <expat.h>

/* The first member of a reader, which is what the handlers are given. Start with the first group of members set. */
typedef struct {
    const char *file;
    sr_error *error;
    bool (*on_start)(void *reader, const char *name, const char **attributes); /* false stops the parser */
    XML_EndElementHandler on_end;                                              /* or NULL */
    XML_CharacterDataHandler on_text;                                          /* or NULL */

    XML_Parser parser; /* only while it parses */
    int lines_skipped;
    int depth; /* 1 in the root element */
} sr_xml;

/* Whether the content opens as XML does, even if it is damaged further on. */
bool sr_xml_recognised(sr_bytes bytes);
bool sr_xml_parse(sr_xml *xml, sr_bytes bytes);
/* For handlers. */
sr_where sr_xml_here(const sr_xml *xml);
#define SR_XML_FAIL(xml, ...) sr_fail((xml)->error, SR_BAD_INPUT, sr_xml_here(xml), __VA_ARGS__)
