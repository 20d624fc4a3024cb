#include "suite.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/process.h"
#include "ojbisect/builds/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

#define OLD_TIME 1600000000
#define FILE_BYTES 3000

/* An entry reads "folder/", "link -> target", "hard = target", "pipe|" or "file". */
static void add_entry(struct archive *writer, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", 3);
    struct archive_entry *entry = archive_entry_new();
    guint8 bytes[FILE_BYTES];

    archive_entry_set_pathname(entry, words[0]);
    archive_entry_set_mtime(entry, OLD_TIME, 0);
    archive_entry_set_mode(entry, AE_IFREG | S_ISUID | 0555);
    if (words[1] && strcmp(words[1], "=") == 0) {
        archive_entry_set_hardlink(entry, words[2]);
    } else if (words[1]) {
        archive_entry_set_filetype(entry, AE_IFLNK);
        archive_entry_set_symlink(entry, words[2]);
    } else if (g_str_has_suffix(text, "/") || g_str_has_suffix(text, "|")) {
        archive_entry_set_filetype(entry, g_str_has_suffix(text, "/") ? AE_IFDIR : AE_IFIFO);
    } else {
        archive_entry_set_size(entry, sizeof bytes);
    }
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (guint8)g_random_int();
    ck_assert_int_eq(archive_write_header(writer, entry), ARCHIVE_OK);
    archive_write_data(writer, bytes, (size_t)archive_entry_size(entry));
    archive_entry_free(entry);
}

static void pack(const char *name, const char *const *entries)
{
    struct archive *writer = archive_write_new();

    ck_assert_ptr_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
    ck_assert_int_eq(archive_write_set_format_filter_by_ext(writer, name), ARCHIVE_OK);
    ck_assert_int_eq(archive_write_open_filename(writer, name), ARCHIVE_OK);
    for (; *entries; entries++)
        add_entry(writer, *entries);
    archive_write_free(writer);
    ck_assert_ptr_nonnull(setlocale(LC_CTYPE, "C"));
}

static void check_refused(const char *archive, const char *why)
{
    g_autoptr(GError) error = NULL;

    ck_assert_msg(!ojb_archive_unpack(archive, "cache/out", &error), "took one for '%s'", why);
    ck_assert_msg(g_error_matches(error, OJB_ERROR, OJB_ERROR_USAGE), "%s", error->message);
    ck_assert_has(error->message, why);

    g_auto(GStrv) left = ojb_folder_list("cache");
    ck_assert_pstr_eq(left[0], NULL);
}

static const char *const formats[] = {"a.tar", "a.tar.gz", "a.tar.xz", "a.tar.bz2", "a.zip"};

START_TEST(a_jdk_comes_out_as_it_went_in)
{
    g_autoptr(GError) error = NULL;
    struct stat info;

    pack(formats[_i], OJB_ARGV("jdk/", "jdk/bin/java", "jdk/lib/é", "jdk/bin/link -> ../lib/é",
                               "jdk/man/ja -> ../bin/../lib", "tests/lib/a"));
    /* The state folder may well be reached through a link. */
    ck_assert_int_eq(symlink(".", "here"), 0);
    ck_assert_ok(ojb_archive_unpack(formats[_i], "here/out", &error));

    g_autofree char *product = ojb_archive_find_product("out");
    ck_assert_str_eq(product, "out/jdk");
    ck_assert_int_eq(stat("out/jdk/bin/link", &info), 0);
    ck_assert_int_eq(info.st_size, FILE_BYTES);
    ck_assert_int_eq(info.st_mtime, OLD_TIME);
    ck_assert_int_eq(info.st_mode & (S_ISUID | S_IXUSR), S_IXUSR);
    ck_assert_int_eq(stat("out/jdk", &info), 0);
    ck_assert(info.st_mode & S_IWUSR);
}
END_TEST

START_TEST(a_cut_archive_is_refused)
{
    /* In a plain tar file, the second is where the first entry ends. */
    static const off_t cuts[] = {5000, 3584, 100, 0};

    pack(formats[_i], OJB_ARGV("a", "b", "c"));
    for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++) {
        ck_assert_int_eq(truncate(formats[_i], cuts[i]), 0);
        check_refused(formats[_i], "archive");
    }
}
END_TEST

START_TEST(what_would_leave_the_folder_is_refused)
{
    g_autofree char *absolute = g_canonicalize_filename("cache/planted", NULL);
    g_autofree char *absolute_link = g_strconcat("link -> ", absolute, NULL);
    const struct {
        const char *const *entries;
        const char *why;
    } cases[] = {
        {OJB_ARGV("fine", "../planted"), "'..'"},
        {OJB_ARGV("a/../../planted"), "'..'"},
        {OJB_ARGV(absolute), "absolute path"},
        {OJB_ARGV(absolute_link), "leads out"},
        {OJB_ARGV("a/link -> ../../planted"), "leads out"},
        {OJB_ARGV("a/top -> ..", "a/link -> top/.."), "leads out"},
        {OJB_ARGV("jdk/bin/java", "other", "jdk/link -> ../other"), "leads out"},
        {OJB_ARGV("link -> ..", "link/planted"), "link/planted"},
        {OJB_ARGV("hard = ../../a.tar"), "'..'"},
        {OJB_ARGV("link -> ../..", "hard = link/a.tar"), "hard"},
        {OJB_ARGV("pipe|"), "device or pipe"},
        {OJB_ARGV(NULL), "empty"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        pack("a.tar", cases[i].entries);
        check_refused("a.tar", cases[i].why);
    }
    pack("a.zip", OJB_ARGV("../planted"));
    check_refused("a.zip", "'..'");
    ojb_test_write("page.tar.gz", "<html>Sign in</html>\n");
    check_refused("page.tar.gz", "not a whole tar or zip archive");
    check_refused("missing.tar", "No such file");
}
END_TEST

START_TEST(the_product_is_the_jdk_or_else_the_only_folder)
{
    const struct {
        const char *const *entries;
        const char *product;
    } cases[] = {
        {OJB_ARGV("bin/java", "jre/bin/java"), "out"},
        {OJB_ARGV("a-jre/bin/java", "b/bin/java", "b/bin/javac"), "out/b"},
        {OJB_ARGV("jdk/Contents/Home/bin/java", "jdk/Contents/MacOS/lib -> ../Home/bin/java"),
         "out/jdk/Contents/Home"},
        {OJB_ARGV("notes", "jdk/bin/java.exe"), "out/jdk"},
        {OJB_ARGV("./app/a", "./app/b = ./app/a"), "out/app"},
        {OJB_ARGV("lib/a", "tool"), "out"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        pack("a.tar", cases[i].entries);
        ck_assert_ok(ojb_tree_remove("out", &error) && ojb_archive_unpack("a.tar", "out", &error));

        g_autofree char *product = ojb_archive_find_product("out");
        ck_assert_str_eq(product, cases[i].product);
    }
}
END_TEST

START_TEST(compressed_pax_of_zos_is_read)
{
    struct archive *writer = archive_write_new();
    g_autoptr(GError) error = NULL;

    archive_write_set_format_pax(writer);
    archive_write_add_filter_compress(writer);
    ck_assert_int_eq(archive_write_open_filename(writer, "jdk.pax"), ARCHIVE_OK);
    add_entry(writer, "jdk/release");
    archive_write_free(writer);

    ck_assert_ok(ojb_archive_unpack("jdk.pax", "out", &error));
    ck_assert(g_file_test("out/jdk/release", G_FILE_TEST_IS_REGULAR));
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, compressed_pax_of_zos_is_read);
    tcase_add_loop_test(tests, a_jdk_comes_out_as_it_went_in, 0, G_N_ELEMENTS(formats));
    tcase_add_loop_test(tests, a_cut_archive_is_refused, 0, G_N_ELEMENTS(formats));
    tcase_add_test(tests, what_would_leave_the_folder_is_refused);
    tcase_add_test(tests, the_product_is_the_jdk_or_else_the_only_folder);
}
