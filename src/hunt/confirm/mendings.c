/*
 * A failure that was mended and came back has two commits that pass every trial, and the later one
 * is the culprit. Building every commit in between would cost too much, so the diffs choose a few.
 */

#include "mendings.h"

#include "variants.h"

#include "ojbisect/git/edits.h"

/* The newest commits of a chain that are read. */
#define MOST_READ 1000
/* Commits that only edit the same lines or files fill the list up to this length. */
#define MOST_GUESSES 4

/* The commits of one chain that came after the cause. */
typedef struct {
    unsigned chain;
    unsigned first;   /* the position of the oldest */
    GPtrArray *edits; /* of OjbEdits */
} Later;

static void later_clear(Later *later)
{
    g_clear_pointer(&later->edits, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Later, later_clear)

static OjbEdits *edits_of(const OjbHunter *hunter, OjbSuspect suspect, GError **error)
{
    return ojb_edits_read(ojb_runner_history(hunter->runner),
                          hunter->timeline->chains[suspect.chain].component,
                          ojb_suspect_change(hunter->timeline, suspect, false), error);
}

static bool read_later(const OjbHunter *hunter, const OjbCause *cause, unsigned chain, Later *later,
                       GError **error)
{
    const unsigned length = hunter->timeline->chains[chain].length;

    *later = (Later){chain, MAX(cause->failing.at[chain], length - MIN(length, MOST_READ)) + 1,
                     g_ptr_array_new_with_free_func((GDestroyNotify)ojb_edits_free)};
    for (unsigned at = later->first; at <= length; at++) {
        OjbEdits *edits = edits_of(hunter, (OjbSuspect){chain, at}, error);

        if (!edits)
            return false;
        g_ptr_array_add(later->edits, edits);
    }
    return true;
}

static void add(OjbMendings *mendings, const Later *later, unsigned index)
{
    const OjbSuspect suspect = {later->chain, later->first + index};

    for (unsigned i = 0; i < mendings->count; i++) {
        if (ojb_suspect_equal(mendings->commits[i], suspect))
            return;
    }
    if (mendings->count < OJB_MAX_MENDINGS)
        mendings->commits[mendings->count++] = suspect;
}

/* If there are more of them than there is room for, those that are added are evenly spread. */
static void add_overlapping(OjbMendings *mendings, const OjbEdits *cause, const Later *later,
                            OjbOverlap overlap)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(unsigned));

    for (unsigned i = 0; i < later->edits->len; i++) {
        if (ojb_edits_overlap(cause, later->edits->pdata[i]) == overlap)
            g_array_append_val(found, i);
    }
    const unsigned most = overlap == OJB_OVERLAP_UNDOES ? OJB_MAX_MENDINGS : MOST_GUESSES;
    const unsigned room = MIN(most - MIN(mendings->count, most), found->len);
    for (unsigned i = room; i-- > 0;)
        add(mendings, later, g_array_index(found, unsigned, (2 * i + 1) * found->len / (2 * room)));
}

/* A fix or a workaround that was taken back, such as an optimization that is enabled again. */
static void add_undone(OjbMendings *mendings, const Later *later)
{
    for (unsigned i = later->edits->len; i-- > 0;) {
        for (unsigned k = i + 1; k < later->edits->len; k++) {
            if (ojb_edits_overlap(later->edits->pdata[i], later->edits->pdata[k]) ==
                OJB_OVERLAP_UNDOES)
                add(mendings, later, i);
        }
    }
}

static bool find_conflict(const OjbHunter *hunter, OjbSuspect suspect, bool *conflicts,
                          GError **error)
{
    const OjbCommitChain *chain = &hunter->timeline->chains[suspect.chain];
    const OjbChange undoing = ojb_suspect_change(hunter->timeline, suspect, true);
    g_auto(OjbApplied) applied = {0};

    if (!ojb_history_apply(ojb_runner_history(hunter->runner), chain->component,
                           ojb_chain_tested(chain, chain->length), &undoing, 1, &applied, error))
        return false;
    *conflicts = !applied.commit;
    return true;
}

static bool add_of_all_chains(const OjbHunter *hunter, const OjbCause *cause, const OjbEdits *own,
                              OjbMendings *mendings, GError **error)
{
    g_auto(Later) same = {0};
    bool conflicts = false;

    if (!read_later(hunter, cause, cause->suspect.chain, &same, error))
        return false;
    add_overlapping(mendings, own, &same, OJB_OVERLAP_UNDOES);
    add_undone(mendings, &same);
    for (unsigned chain = 0; chain < hunter->timeline->n_chains; chain++) {
        g_auto(Later) other = {0};

        if (chain == same.chain)
            continue;
        if (!read_later(hunter, cause, chain, &other, error))
            return false;
        add_undone(mendings, &other);
    }
    if (!find_conflict(hunter, cause->suspect, &conflicts, error))
        return false;

    /* No trial can show that the cause still matters at the bad end, so weaker signs count too. */
    if (conflicts || !ojb_variants_can_be_built(hunter)) {
        add_overlapping(mendings, own, &same, OJB_OVERLAP_REWRITES);
        add_overlapping(mendings, own, &same, OJB_OVERLAP_SAME_FILE);
    }
    return true;
}

bool ojb_mendings_find(const OjbHunter *hunter, const OjbCause *cause, OjbMendings *mendings,
                       GError **error)
{
    OjbEdits *own = edits_of(hunter, cause->suspect, error);

    *mendings = (OjbMendings){0};
    const bool found = own && add_of_all_chains(hunter, cause, own, mendings, error);
    ojb_edits_free(own);
    return found;
}
