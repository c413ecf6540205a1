#include "import/xml.h"

#include "base/out_of_memory.h"

#include <string.h>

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

static bool explain(const sr_xml *xml, sr_error *error)
{
    const enum XML_Error code = XML_GetErrorCode(xml->parser);
    const char *advice = "mend it there, or export it again";
    if (code == XML_ERROR_UNKNOWN_ENCODING || code == XML_ERROR_INCORRECT_ENCODING)
        advice = "save the file as UTF-8, and say so in its <?xml ?> line";
    else if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN)
        advice = "the file seems cut short";
    else if (code == XML_ERROR_INVALID_TOKEN)
        advice = "check the quotes, write & as &amp;, and save the file as UTF-8";
    return sr_fail(error, SR_BAD_INPUT, sr_xml_here(xml), "bad XML: %s; %s", XML_ErrorString(code), advice);
}

static bool skip(sr_bytes *bytes, const char *start, size_t size)
{
    if (bytes->size < size || memcmp(bytes->data, start, size) != 0)
        return false;
    *bytes = (sr_bytes){bytes->data + size, bytes->size - size};
    return true;
}

bool sr_xml_parse(sr_xml *xml, sr_bytes bytes, void *context, sr_error *error)
{
    /* An editor that saves as UTF-16 leaves encoding="UTF-8" standing, so the byte order mark outranks it. */
    const bool wide = bytes.size > 0 && bytes.data[0] >= 0xfe;
    /* expat allows nothing before <?xml, not even an empty line. */
    skip(&bytes, "\xef\xbb\xbf", 3);
    while (skip(&bytes, "\n", 1) || skip(&bytes, "\r\n", 2))
        xml->lines_skipped++;

    xml->parser = XML_ParserCreate(wide ? "UTF-16" : NULL);
    if (!xml->parser)
        sr_out_of_memory();
    XML_SetUserData(xml->parser, context);
    XML_SetElementHandler(xml->parser, xml->on_start, xml->on_end);
    XML_SetCharacterDataHandler(xml->parser, xml->on_text);
    const bool ok = XML_Parse(xml->parser, (const char *)bytes.data, (int)bytes.size, XML_TRUE) == XML_STATUS_OK ||
                    explain(xml, error);
    XML_ParserFree(xml->parser);
    xml->parser = NULL;
    return ok;
}
