#pragma once

/* The tar archives in which files travel, written and read as streams. */

#include "ojbisect/base/error.h"

#include <stdio.h>

typedef struct OjbTarWriter OjbTarWriter;

OjbTarWriter *ojb_tar_writer_new(FILE *to);
/* Adds one file, link or empty folder under that name. Only a failure to read it is an error. */
OJB_MUST_CHECK bool ojb_tar_writer_add(OjbTarWriter *writer, const char *path, const char *name,
                                       bool follow_link, GError **error);
/* Ends the archive. */
void ojb_tar_writer_free(OjbTarWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbTarWriter, ojb_tar_writer_free)

/* Unpacks into a folder that exists. Nothing is written outside it, whatever the archive says. */
OJB_MUST_CHECK bool ojb_tar_unpack(FILE *from, const char *folder, GError **error);
