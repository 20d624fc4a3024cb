#pragma once

/*
 * The library that is preloaded into builds. It notes what they do outside their workspace, and
 * leads them from hidden paths to a folder inside it.
 *
 * Its functions run inside other people's programs, also after vfork() and in signal handlers. So
 * they allocate nothing, take no lock, and reach the kernel by syscall().
 */

#include "events.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * Begins the definition of a function that replaces the C library's. It has another name in C,
 * because the system's headers may rename or redefine the original.
 */
#define REPLACE(type, name, ...)                                                                   \
    __attribute__((visibility("default"))) type replace_##name(__VA_ARGS__) __asm__(#name);        \
    type replace_##name(__VA_ARGS__)

/* The function that was replaced. */
#define NEXT(name)                                                                                 \
    ({                                                                                             \
        static void *next;                                                                         \
        (__typeof__(&replace_##name))(next ? next : (next = dlsym(RTLD_NEXT, #name)));             \
    })

/* job.c: what the files beside the library say about the job. */

/* Lines of a letter, a blank and a path, sorted by path. */
typedef struct {
    const char *lines;
    size_t size;
} Table;

typedef struct {
    char library[PATH_MAX];
    char folder[PATH_MAX];    /* which holds the library */
    char workspace[PATH_MAX]; /* the folder around the sources; empty in a test */
    char stand_in[PATH_MAX];  /* the folder that hidden paths lead into */
    Table watched;
    Table hidden; /* 'h' hides a path, and 'k' keeps one below it in view */
    struct statx_timestamp began;
} Job;

const Job *job_get(void);
/* The letter of the longest entry that holds the path, or 0. `length` may be NULL. */
char table_find(const Table *table, const char *path, size_t *length);
bool path_is_within(const char *path, const char *folder);
/* Writes both texts to a buffer of PATH_MAX bytes, if they fit. */
bool path_join(char *buffer, const char *first, const char *second);

/* place.c: where a path leads. */

typedef enum {
    FOLLOW_LINK,
    KEEP_LINK, /* a link at the end of the path is itself meant */
} LastLink;

typedef struct {
    const char *use;      /* the path to give to the C library */
    const char *path;     /* absolute and without links; NULL unless it lies outside the job */
    size_t hidden_length; /* of the part of `use` that stands for a hidden entry, or 0 */
    bool is_watched;
    char buffer[PATH_MAX];
} Place;

void place_find(Place *place, int folder, const char *path, LastLink link);
/* The same, but `path` may stay NULL if it is not watched, which saves the search. */
void place_find_watched(Place *place, int folder, const char *path, LastLink link);
/* As place_find(), for a file that may be about to be made. */
void place_find_new(Place *place, int folder, const char *path, LastLink link);
bool place_stat(const Place *place, struct statx *info);

/* trace.c: what takes a place keeps errno. */

void trace_note(OjbEvent event, const Place *place);
/* Notes the event for a watched file from before the job, or that the file is missing. */
void trace_look(OjbEvent event, const Place *place);
/* Notes an event only the first time. */
void trace_note_once(OjbEvent event, const Place *place);
bool trace_is_fresh(const struct statx *info);
void trace_remember_read(const char *path, const struct statx *info);
/* For a file that is replaced or removed. Only now may an earlier read of it prove to matter. */
void trace_loss(const Place *place, const struct statx *before);
/* A process that reads a file and then replaces it is taken to edit it. */
OjbEvent trace_replacement(const char *path);

/* guesses.c: what cannot be seen directly. Both keep errno. */

/* Finds the place of a file that is being examined. It may be left from before the first hunt. */
void guess_leftover(Place *place, int folder, const char *path, LastLink link);
/* Notes where a program may write, if it is one that hands its work to unwatched processes. */
void guess_handed(const char *program, char *const *arguments);
