#pragma once

#include "ojbisect/base/error.h"

/* A helper program, such as git or sbatch. Builds and tests are jobs instead: see exec/. */
typedef struct {
    const char *const *argv; /* argv[0] is looked up in PATH */
    const char *cwd;         /* NULL: ours */
    const char *const *env;  /* NULL, or changes to ours: "NAME=value" sets, "NAME" unsets */
    const char *input;       /* NULL: none */
    bool finish;             /* runs to its end although a signal was caught: for cleaning up */
} OjbProcess;

typedef struct {
    int status; /* the exit status, or 128 plus the signal */
    char *out;
    char *err;
} OjbProcessResult;

void ojb_process_result_clear(OjbProcessResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbProcessResult, ojb_process_result_clear)

/* Fails only if the program cannot start or we are interrupted. It is ended if we die. */
OJB_MUST_CHECK bool ojb_process_run(const OjbProcess *process, OjbProcessResult *result,
                                    GError **error);
/* Also fails, quoting the standard error, unless the status is 0. `out` may be NULL. */
OJB_MUST_CHECK bool ojb_process_check(const OjbProcess *process, char **out, GError **error);

/* The environment for any child: ours without the tokens, and with `changes` as in OjbProcess. */
GStrv ojb_environ_with(const char *const *changes);

#define OJB_ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})
