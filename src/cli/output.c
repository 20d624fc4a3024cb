#include "ojbisect/cli/output.h"

#include "ojbisect/base/secrets.h"

#include <stdio.h>

void ojb_print(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *plain = ojb_secrets_plain(text);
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
    g_autofree char *text = ojb_json_dump(document);
    g_autofree char *hidden = ojb_secrets_hide_if_any(text);
    g_autoptr(json_t) safe = hidden ? json_loads(hidden, JSON_DECODE_ANY, NULL) : NULL;

    ojb_display_clear();
    /* The output is ASCII, because JSON itself leaves some control characters unescaped. */
    json_dumpf(safe ? safe : document, stdout,
               JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    putchar('\n');
}

void ojb_print_error(const char *message)
{
    g_autofree char *plain = ojb_secrets_plain(message);

    ojb_display_clear();
    fflush(stdout);
    fprintf(stderr, "ojbisect: %s\n", plain);
}
