#include "import/xml.h"

#include "base/utf8.h"

#include <string.h>

enum { DEEPEST = 64 };

/* A scene starts with < only in a merge, `<<:`. */
bool sr_xml_recognised(sr_bytes bytes)
{
    static const char passed_over[] = " \t\r\n\xef\xbb\xbf\xfe\xff"; /* its NUL too: blanks and byte order marks */
    int opening = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        if (bytes.data[i] == '<')
            opening++;
        else if (!memchr(passed_over, bytes.data[i], sizeof passed_over))
            break;
    }
    return opening == 1;
}

sr_where sr_xml_here(const sr_xml *xml)
{
    return (sr_where){xml->file, (int)XML_GetCurrentLineNumber(xml->parser) + xml->lines_skipped,
                      (int)XML_GetCurrentColumnNumber(xml->parser) + 1};
}

static bool explain(const sr_xml *xml)
{
    const enum XML_Error code = XML_GetErrorCode(xml->parser);
    const char *advice = "mend it there, or export it again";
    if (code == XML_ERROR_UNKNOWN_ENCODING || code == XML_ERROR_INCORRECT_ENCODING)
        advice = "save the file as UTF-8, and say so in its <?xml ?> line";
    else if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN)
        advice = "the file seems cut short";
    else if (code == XML_ERROR_INVALID_TOKEN)
        advice = "check the quotes, write & as &amp;, and save the file as UTF-8";
    return SR_XML_FAIL(xml, "bad XML: %s; %s", XML_ErrorString(code), advice);
}

static void on_start(void *reader, const char *name, const char **attributes)
{
    sr_xml *xml = reader;
    const bool ok = ++xml->depth <= DEEPEST
                        ? xml->on_start(reader, name, attributes)
                        : SR_XML_FAIL(xml, "elements are nested deeper than the limit of %d", DEEPEST);
    if (!ok)
        XML_StopParser(xml->parser, XML_FALSE);
}

static void on_end(void *reader, const char *name)
{
    sr_xml *xml = reader;
    if (xml->on_end)
        xml->on_end(reader, name);
    xml->depth--;
}

static bool skip(sr_bytes *bytes, const char *start, size_t size)
{
    if (bytes->size < size || memcmp(bytes->data, start, size) != 0)
        return false;
    *bytes = (sr_bytes){bytes->data + size, bytes->size - size};
    return true;
}

bool sr_xml_parse(sr_xml *xml, sr_bytes bytes)
{
    /* An editor that saves as UTF-16 leaves encoding="UTF-8" standing, so the byte order mark outranks it. */
    const bool wide = bytes.size > 0 && bytes.data[0] >= 0xfe;
    /* expat allows nothing before <?xml, not even an empty line. */
    bytes = sr_without_bom(bytes);
    while (skip(&bytes, "\n", 1) || skip(&bytes, "\r\n", 2))
        xml->lines_skipped++;

    xml->parser = sr_required(XML_ParserCreate(wide ? "UTF-16" : NULL));
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml->parser, xml->on_text);
    const bool ok =
        XML_Parse(xml->parser, (const char *)bytes.data, (int)bytes.size, XML_TRUE) == XML_STATUS_OK || explain(xml);
    XML_ParserFree(xml->parser);
    xml->parser = NULL;
    return ok;
}
