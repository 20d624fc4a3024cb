#include "ojbisect/base/lines.h"

#include "ojbisect/base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct OjbLines {
    OjbLineFunc func;
    void *data;
    unsigned number;
    size_t length;
    char line[OJB_LINE_MAX + 1];
};

OjbLines *ojb_lines_new(OjbLineFunc func, void *data)
{
    OjbLines *lines = g_new(OjbLines, 1);

    lines->func = func;
    lines->data = data;
    lines->number = 1;
    lines->length = 0;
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
    lines->func(line + (g_str_has_prefix(line, "\xef\xbb\xbf") ? 3 : 0), lines->number,
                lines->data);
}

void ojb_lines_feed(OjbLines *lines, const char *bytes, size_t size)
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

void ojb_lines_flush(OjbLines *lines)
{
    if (lines->length > 0)
        deliver(lines);
}

void ojb_lines_free(OjbLines *lines)
{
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
