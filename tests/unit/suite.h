#pragma once

#include <check.h>
#include <glib.h>

/* Defined by each test file: adds its tests. Each runs in an empty folder of its own. */
void ojb_test_add(TCase *tests);

/* Writes a file below the test's folder, making its parents. */
void ojb_test_write(const char *path, const char *text);
/* The contents of a file that must exist. */
char *ojb_test_read(const char *path);

/* Fails the test with the error's message unless the call, which sets `error`, succeeds. */
#define ck_assert_ok(call)                                                                         \
    do {                                                                                           \
        const gboolean succeeded = !!(call);                                                       \
        ck_assert_msg(succeeded, "%s: %s", #call, error ? error->message : "no error set");        \
    } while (0)

#define ck_assert_has(text, part)                                                                  \
    ck_assert_msg(strstr((text), (part)) != NULL, "'%s' lacks '%s'", (text), (part))
