#pragma once

#include "ojbisect/base/error.h"

#include <stdint.h>

/* Makes a folder and its parents. */
OJB_MUST_CHECK bool ojb_folder_make(const char *path, GError **error);
/* The sorted names in a folder; empty if it cannot be read. */
GStrv ojb_folder_list(const char *path);
/* The nearest `name` in the current folder or above it, or NULL. */
char *ojb_path_find_upwards(const char *name);
/* The part of `path` below `folder`, or all of it if it lies elsewhere. `path` may be NULL. */
const char *ojb_path_within(const char *path, const char *folder);
/* Whether a shell command's first word is a relative path, such as ./t.sh, to a file there. */
bool ojb_command_starts_in(const char *command, const char *folder);

/* Replaces a file by rename, making its parents. Survives a kill, not a power cut. */
OJB_MUST_CHECK bool ojb_file_write(const char *path, const char *text, GError **error);
/*
 * The last `lines` lines of a log that are not blank, as plain text, each cut to 1,000 bytes.
 * Empty if the log cannot be read.
 */
char *ojb_file_tail(const char *path, unsigned lines);
/* A file embedded in the program, such as "schema.sql"; NULL if there is none. Never freed. */
const char *ojb_resource_text(const char *name);

/* Removes a file or folder, read-only parts too, following no link. A missing one is fine. */
bool ojb_tree_remove(const char *path, GError **error);
/* Copies a folder's contents into `to`, keeping modes, times and links. */
OJB_MUST_CHECK bool ojb_tree_copy(const char *from, const char *to, GError **error);
/* The sum of the sizes of the files in it. */
uint64_t ojb_tree_size(const char *path);
/* When a file last changed, in nanoseconds by its file system's clock; 0 if it is missing. */
gint64 ojb_file_changed_at(const char *path);
/* The bytes that this user can still write on the file system that holds `path`. */
uint64_t ojb_disk_free(const char *path);
