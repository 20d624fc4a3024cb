/* From a folder, an archive or a URL to a copy of our own. */

#include "ojbisect/builds/prebuilt.h"

#include "ojbisect/base/files.h"
#include "ojbisect/builds/archive.h"
#include "ojbisect/recipe/credentials.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

char *ojb_prebuilt_label(const char *source)
{
    return ojb_url_is_http(source) ? ojb_url_label(source) : g_strdup(source);
}

char *ojb_prebuilt_locate(const char *source, GError **error)
{
    g_autofree char *label = ojb_prebuilt_label(source);
    g_autofree char *file = g_filename_from_uri(source, NULL, NULL);

    if (ojb_url_is_http(source)) {
        if (!g_regex_match_simple("^\\w+://[^/]*@", source, G_REGEX_RAW, 0))
            return g_strdup(source);
        ojb_fail_usage(error,
                       "the URL '%s' contains credentials, which would be stored: set JENKINS_URL, "
                       "JENKINS_USER and JENKINS_TOKEN, or download it first",
                       label);
        return NULL;
    }

    char *path = realpath(file ? file : source, NULL);
    if (!path)
        ojb_fail_usage(error, "cannot read '%s': %s", label, g_strerror(errno));
    return path;
}

/* What follows `folder` in `path`, or NULL if that is not within it. Both are real paths. */
static const char *within(const char *folder, const char *path)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);

    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

/* The target with which a link at `path` reaches `inner`. Both start from one folder. */
static char *relative_target(const char *path, const char *inner)
{
    GString *target = g_string_new(NULL);

    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        g_string_append(target, "../");
    g_string_append(target, *inner ? inner : ".");
    return g_string_free(target, FALSE);
}

/* Debian's JDK, for one, links to files in /etc, and a build folder to files that will change. */
static bool mend_link(const char *source, const char *copy, const char *path, GError **error)
{
    g_autofree char *original = g_build_filename(source, path, NULL);
    g_autofree char *link = g_build_filename(copy, path, NULL);
    g_autofree char *real = realpath(original, NULL);

    if (!real)
        return true;
    if (!ojb_tree_remove(link, error))
        return false;

    const char *inner = within(source, real);
    if (!inner && g_file_test(real, G_FILE_TEST_IS_REGULAR))
        return ojb_process_check(
            &(OjbProcess){.argv = OJB_ARGV("cp", "--preserve=mode,timestamps", "--", real, link)},
            NULL, error);

    g_autofree char *target = inner ? relative_target(path, inner) : g_strdup(real);
    return symlink(target, link) == 0 || ojb_fail_errno(error, "cannot make the link '%s'", link);
}

static bool mend_links(const char *source, const char *copy, const char *path, GError **error)
{
    g_autofree char *original = g_build_filename(source, path, NULL);

    if (g_file_test(original, G_FILE_TEST_IS_SYMLINK))
        return !ojb_link_escapes(source, path) || mend_link(source, copy, path, error);

    g_auto(GStrv) names = ojb_folder_list(original);
    for (char **name = names; *name; name++) {
        g_autofree char *inner = g_build_filename(path, *name, NULL);

        if (!mend_links(source, copy, inner, error))
            return false;
    }
    return true;
}

static bool copy_folder(const char *source, const OjbDraft *draft, GError **error)
{
    g_autofree char *ours = realpath(draft->dir, NULL);
    /* Folders are made writable, so that their links can be repaired and they can be moved. */
    const OjbProcess unlock = {.argv = OJB_ARGV("find", draft->product, "-type", "d", "!", "-perm",
                                                "-u+w", "-exec", "chmod", "u+w", "{}", "+")};

    if (ours && within(source, ours))
        return ojb_fail_usage(error, "it contains the state folder; name another with --state");
    return ojb_tree_copy(source, draft->product, error) &&
           ojb_process_check(&unlock, NULL, error) && mend_links(source, draft->product, "", error);
}

static bool download(const char *url, OjbDraft *draft, const OjbRecipe *recipe,
                     const OjbObserver *observer, GError **error)
{
    g_autofree char *archive = g_build_filename(draft->scratch, "archive", NULL);
    g_autoptr(OjbHttp) http = ojb_recipe_http(recipe, observer);

    return ojb_http_send(http, &(OjbHttpRequest){.url = url, .file = archive}, NULL, error) &&
           ojb_draft_unpack(draft, archive, error);
}

OjbDraft *ojb_prebuilt_fetch(const char *cache, const char *source, const OjbRecipe *recipe,
                             const OjbObserver *observer, GError **error)
{
    g_autoptr(OjbDraft) draft = ojb_draft_new(cache, error);
    g_autofree char *label = ojb_prebuilt_label(source);
    bool filled = false;

    if (!draft)
        return NULL;
    if (ojb_url_is_http(source)) {
        ojb_observer_note(observer, OJB_NOTE_STEP, "downloading %s", label);
        filled = download(source, draft, recipe, observer, error);
    } else if (g_file_test(source, G_FILE_TEST_IS_DIR)) {
        ojb_observer_note(observer, OJB_NOTE_STEP, "copying %s", label);
        filled = copy_folder(source, draft, error);
    } else {
        ojb_observer_note(observer, OJB_NOTE_STEP, "unpacking %s", label);
        filled = ojb_draft_unpack(draft, source, error);
    }
    if (!filled)
        g_prefix_error(error, "cannot use '%s': ", label);
    return filled ? g_steal_pointer(&draft) : NULL;
}

bool ojb_draft_fetch_extra(OjbDraft *draft, const char *name, const char *source,
                           const OjbRecipe *recipe, const OjbObserver *observer, GError **error)
{
    g_autofree char *place = g_build_filename(draft->extras, name, NULL);
    g_autoptr(OjbDraft) extra = ojb_prebuilt_fetch(draft->scratch, source, recipe, observer, error);

    if (!extra || !ojb_folder_make(draft->extras, error))
        return false;
    return rename(extra->product, place) == 0 || ojb_fail_errno(error, "cannot make '%s'", place);
}
