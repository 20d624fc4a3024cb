#include "ojbisect/base/lines.h"

#include "ojbisect/base/secrets.h"
#include "ojbisect/base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct OjbLines {
    OjbLineFunc func;
    void *data;
    unsigned number;
    size_t length;
    bool has_begun;
    GIConv decoder; /* for UTF-16, or NULL */
    size_t held;    /* how many bytes of `wide` wait for the rest of their character */
    char wide[4096];
    char line[OJB_LINE_MAX + 1];
};

OjbLines *ojb_lines_new(OjbLineFunc func, void *data)
{
    OjbLines *lines = g_new0(OjbLines, 1);

    lines->func = func;
    lines->data = data;
    lines->number = 1;
    return lines;
}

static void deliver(OjbLines *lines)
{
    char *line = lines->line;
    size_t length = lines->length;

    while (length > 0 && line[length - 1] == '\r')
        length--;
    for (char *nul = line; (nul = memchr(nul, '\0', length - (size_t)(nul - line)));)
        *nul = ' ';
    line[length] = '\0';
    lines->length = 0;
    /* Secrets are hidden first, because readers cut and rewrite lines and could split one. */
    g_autofree char *hidden = ojb_secrets_hide_if_any(line);
    line = hidden ? hidden : line;
    lines->func(line + (g_str_has_prefix(line, "\xef\xbb\xbf") ? 3 : 0), lines->number,
                lines->data);
}

static void split(OjbLines *lines, const char *bytes, size_t size)
{
    while (size > 0) {
        const size_t room = MIN(size, OJB_LINE_MAX - lines->length);
        const char *newline = memchr(bytes, '\n', room);
        const size_t length = newline ? (size_t)(newline - bytes) : room;

        memcpy(lines->line + lines->length, bytes, length);
        lines->length += length;
        bytes += length + !!newline;
        size -= length + !!newline;
        if (newline || lines->length == OJB_LINE_MAX)
            deliver(lines);
        lines->number += !!newline;
    }
}

static void decode(OjbLines *lines)
{
    char text[2 * sizeof lines->wide];
    char *in = lines->wide;
    char *out = text;
    gsize room = sizeof text;

    /* Half of a surrogate pair is dropped, like a stray byte in any other log. */
    while (g_iconv(lines->decoder, &in, &lines->held, &out, &room) == (gsize)-1 &&
           errno == EILSEQ) {
        in += 2;
        lines->held -= 2;
    }
    memmove(lines->wide, in, lines->held);
    split(lines, text, (size_t)(out - text));
}

void ojb_lines_feed(OjbLines *lines, const char *bytes, size_t size)
{
    for (; size > 0 && !lines->has_begun; size--) {
        lines->wide[lines->held++] = *bytes++;
        /* Only a first byte that could start a byte order mark has to wait for the second. */
        lines->has_begun = lines->held == 2 || (guchar)*lines->wide < 0xfe;
        if (lines->held == 2 &&
            (!memcmp(lines->wide, "\xff\xfe", 2) || !memcmp(lines->wide, "\xfe\xff", 2)))
            lines->decoder = g_iconv_open("UTF-8", "UTF-16");
        /* A system without that converter gets the bytes as they are. */
        if (lines->decoder == (GIConv)-1)
            lines->decoder = NULL;
        if (lines->has_begun && !lines->decoder)
            split(lines, lines->wide, lines->held);
    }
    if (!lines->decoder)
        split(lines, bytes, size);
    for (size_t part = 0; lines->decoder && size > 0; bytes += part, size -= part) {
        part = MIN(size, sizeof lines->wide - lines->held);
        memcpy(lines->wide + lines->held, bytes, part);
        lines->held += part;
        decode(lines);
    }
}

void ojb_lines_flush(OjbLines *lines)
{
    if (lines->length > 0)
        deliver(lines);
}

void ojb_lines_free(OjbLines *lines)
{
    if (lines && lines->decoder)
        g_iconv_close(lines->decoder);
    g_free(lines);
}

bool ojb_lines_read(const char *path, OjbLineFunc func, void *data, GError **error)
{
    const int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    g_autoptr(OjbLines) lines = ojb_lines_new(func, data);
    char bytes[65536];
    ssize_t size = -1;

    while (fd >= 0 && (size = read(fd, bytes, sizeof bytes)) > 0)
        ojb_lines_feed(lines, bytes, (size_t)size);
    const int number = errno;
    if (fd >= 0)
        close(fd);
    if (size < 0)
        return ojb_signals_check(error) &&
               ojb_fail_usage(error, "cannot read '%s': %s", path, strerror(number));
    ojb_lines_flush(lines);
    return true;
}

typedef struct {
    GString *text;
    unsigned number;
} Whole;

static void append_line(char *line, unsigned number, void *data)
{
    Whole *whole = data;

    g_string_append_printf(whole->text, "%s%s", number > whole->number ? "\n" : "", line);
    whole->number = number;
}

char *ojb_lines_read_all(const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (!ojb_lines_read(path, append_line, &(Whole){text, 1}, error))
        return NULL;
    return g_strconcat(text->str, "\n", NULL);
}
