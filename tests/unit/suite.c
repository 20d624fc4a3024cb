#include "suite.h"

#include "ojbisect/base/files.h"

#include <stdlib.h>
#include <unistd.h>

static char *scratch;

void ojb_test_write(const char *path, const char *text)
{
    g_autoptr(GError) error = NULL;

    ck_assert_ok(ojb_file_write(path, text, &error));
}

char *ojb_test_read(const char *path)
{
    g_autoptr(GError) error = NULL;
    char *text = NULL;

    ck_assert_ok(g_file_get_contents(path, &text, NULL, &error));
    return text;
}

static void enter_empty_folder(void)
{
    g_autofree char *folder = g_build_filename(scratch, "XXXXXX", NULL);

    ck_assert_ptr_nonnull(g_mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autofree char *name = g_path_get_basename(argv[0]);
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create("all");

    scratch = g_dir_make_tmp("ojbisect-unit-XXXXXX", NULL);
    tcase_set_timeout(tests, 240);
    tcase_add_checked_fixture(tests, enter_empty_folder, NULL);
    ojb_test_add(tests);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return ojb_tree_remove(scratch, NULL) && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
