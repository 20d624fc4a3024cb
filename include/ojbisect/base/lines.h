#pragma once

#include "ojbisect/base/error.h"

/* Longer lines arrive in pieces of this size, so that memory stays constant. */
#define OJB_LINE_MAX 65536

/*
 * Gets each line without its LF or CRLF, with blanks in place of NUL bytes, and may change it.
 * Lines count from 1, and the pieces of a long line share a number.
 */
typedef void (*OjbLineFunc)(char *line, unsigned number, void *data);

typedef struct OjbLines OjbLines;

/* A text that begins with the byte order mark of UTF-16 arrives as UTF-8. */
OjbLines *ojb_lines_new(OjbLineFunc func, void *data);
void ojb_lines_feed(OjbLines *lines, const char *bytes, size_t size);
/* Delivers a last line that lacks its newline. */
void ojb_lines_flush(OjbLines *lines);
void ojb_lines_free(OjbLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbLines, ojb_lines_free)

/* Reads a file, or standard input for "-". One that cannot be read is a usage error. */
OJB_MUST_CHECK bool ojb_lines_read(const char *path, OjbLineFunc func, void *data, GError **error);
/* The whole of a short text that someone may have saved, with a newline after each line. */
char *ojb_lines_read_all(const char *path, GError **error);
