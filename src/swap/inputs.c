/* A session works on copies of both products, so that no test can change the user's. */

#include "inputs.h"

#include "ojbisect/base/files.h"
#include "ojbisect/builds/prebuilt.h"

#include <stdio.h>

typedef struct {
    OjbDraft *good;
    OjbDraft *bad;
    char *digest;
} Copies;

static void copies_clear(Copies *copies)
{
    ojb_draft_free(copies->good);
    ojb_draft_free(copies->bad);
    g_free(copies->digest);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Copies, copies_clear)

char *ojb_swap_folder(const OjbSession *session)
{
    return ojb_path_mixes(session->dir);
}

static bool make_copies(const OjbStore *store, const OjbRecipe *recipe, const char *good,
                        const char *bad, const OjbObserver *observer, Copies *copies,
                        GError **error)
{
    g_autofree char *cache = ojb_path_cache(ojb_store_folder(store));
    g_autoptr(OjbDifference) difference = NULL;

    if (!(copies->good = ojb_prebuilt_fetch(cache, good, recipe, observer, error)) ||
        !(copies->bad = ojb_prebuilt_fetch(cache, bad, recipe, observer, error)) ||
        !(difference = ojb_difference_new(copies->good->product, copies->bad->product, error)))
        return false;
    if (difference->files->len == 0)
        return ojb_fail_usage(error, "nothing to swap: the two products hold the same files. If "
                                     "only one fails, compare the machines and their settings");
    copies->digest = ojb_difference_digest(difference, error);
    return copies->digest != NULL;
}

/* The bad product is moved into place last, so that its presence shows that both are complete. */
static bool keep_copies(const OjbSession *session, const Copies *copies, GError **error)
{
    g_autofree char *folder = ojb_swap_folder(session);
    g_autofree char *good = g_build_filename(folder, "good", NULL);
    g_autofree char *bad = g_build_filename(folder, "bad", NULL);

    return ojb_tree_remove(folder, error) && ojb_folder_make(folder, error) &&
           ((rename(copies->good->product, good) == 0 && rename(copies->bad->product, bad) == 0) ||
            ojb_fail_errno(error, "cannot move a product into '%s'", folder));
}

static char *make_title(const char *good, const char *bad)
{
    g_autofree char *good_label = ojb_prebuilt_label(good);
    g_autofree char *bad_label = ojb_prebuilt_label(bad);

    return g_strdup_printf("swap %s against %s", good_label, bad_label);
}

OjbSession *ojb_swap_create(OjbStore *store, const OjbRecipe *recipe, const OjbSwapRequest *request,
                            const OjbObserver *observer, GError **error)
{
    g_autofree char *good = ojb_prebuilt_locate(request->good, error);
    g_autofree char *bad = good ? ojb_prebuilt_locate(request->bad, error) : NULL;
    g_auto(Copies) copies = {0};

    if (!bad || !make_copies(store, recipe, good, bad, observer, &copies, error))
        return NULL;

    g_autofree char *title = make_title(request->good, request->bad);
    const OjbSessionRequest stored = {
        .good = good, .bad = bad, .starts = (char *)request->starts, .digest = copies.digest};
    g_autoptr(OjbSession) session =
        ojb_session_create(store, OJB_SESSION_SWAP, title, recipe, &stored, error);
    return session && keep_copies(session, &copies, error) ? g_steal_pointer(&session) : NULL;
}

static bool copy_again(const OjbSession *session, const OjbObserver *observer, GError **error)
{
    const char *good = session->request->good;
    const char *bad = session->request->bad;
    g_auto(Copies) copies = {0};

    if (!good || !bad)
        return ojb_fail_machine(error, "session %u is damaged: it names no products", session->id);
    if (!make_copies(session->store, session->recipe, good, bad, observer, &copies, error))
        return false;
    if (g_strcmp0(copies.digest, session->request->digest) != 0)
        return ojb_fail_usage(error,
                              "the products have changed since session %u began: start a new one",
                              session->id);
    return keep_copies(session, &copies, error);
}

OjbDifference *ojb_swap_compare(const OjbSession *session, const OjbObserver *observer,
                                GError **error)
{
    g_autofree char *folder = ojb_swap_folder(session);
    g_autofree char *good = g_build_filename(folder, "good", NULL);
    g_autofree char *bad = g_build_filename(folder, "bad", NULL);

    return g_file_test(bad, G_FILE_TEST_IS_DIR) || copy_again(session, observer, error)
               ? ojb_difference_new(good, bad, error)
               : NULL;
}
