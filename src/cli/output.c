#include "ojbisect/cli/output.h"

#include "ojbisect/base/text.h"

#include <stdio.h>

void ojb_print(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *plain = ojb_text_plain(text);
    ojb_display_clear();
    fputs(plain, stdout);
}

void ojb_print_doc(const OjbDoc *doc)
{
    g_autofree char *text = ojb_doc_to_text(doc);

    ojb_print("%s", text);
}

void ojb_print_json(const json_t *document)
{
    ojb_display_clear();
    /* In ASCII, because JSON itself leaves some control characters unescaped. */
    json_dumpf(document, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    putchar('\n');
}

void ojb_print_error(const char *message)
{
    g_autofree char *plain = ojb_text_plain(message);

    ojb_display_clear();
    fflush(stdout);
    fprintf(stderr, "ojbisect: %s\n", plain);
}
