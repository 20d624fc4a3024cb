#include "undoing.h"

#include "ojbisect/git/edits.h"

/* The newest commits of a line that are read. */
#define MOST_READ 300

static OjbChange change_at(const GPtrArray *line, unsigned index)
{
    const OjbCommit *commit = line->pdata[index];

    return (OjbChange){commit->parents[0] ? commit->parents[0] : commit->sha, commit->sha};
}

static bool add_edits(const OjbInside *inside, OjbChange change, GPtrArray *all, GError **error)
{
    OjbEdits *edits = ojb_edits_read(ojb_runner_history(inside->hunter->runner),
                                     inside->chain->component, change, error);

    if (edits)
        g_ptr_array_add(all, edits);
    return edits != NULL;
}

static bool find_by_edits(const OjbInside *inside, const GPtrArray *line, unsigned suspect,
                          unsigned oldest, GArray *found, GError **error)
{
    /* The suspect's edits come first, and then those of the others from the newest on. */
    g_autoptr(GPtrArray) edits = g_ptr_array_new_with_free_func((GDestroyNotify)ojb_edits_free);

    if (!add_edits(inside, change_at(line, suspect), edits, error))
        return false;
    for (unsigned i = line->len; i-- > oldest && found->len < OJB_MAX_MENDINGS;) {
        if (!add_edits(inside, change_at(line, i), edits, error))
            return false;

        const OjbEdits *own = edits->pdata[edits->len - 1];
        bool undoing = ojb_edits_overlap(edits->pdata[0], own) == OJB_OVERLAP_UNDOES;
        for (unsigned k = 1; k + 1 < edits->len; k++)
            undoing |= ojb_edits_overlap(own, edits->pdata[k]) == OJB_OVERLAP_UNDOES;
        if (undoing)
            g_array_append_val(found, i);
    }
    return true;
}

/* The diffs of a submodule cannot be read, so any commit whose lines did not last counts. */
static bool find_by_reverting(const OjbStretch *ends, const GPtrArray *line, unsigned oldest,
                              GArray *found, GError **error)
{
    for (unsigned i = line->len; i-- > oldest && found->len < OJB_MAX_MENDINGS;) {
        const OjbChange change = change_at(line, i);
        g_autofree char *made = NULL;

        if (!ojb_graph_apply(ends->graph, ends->newer, (OjbChange){change.to, change.from},
                             OJB_CONFLICT_FAILS, &made, error))
            return false;
        if (!made || strcmp(made, ends->newer) == 0)
            g_array_append_val(found, i);
    }
    return true;
}

GArray *ojb_undoing_find(const OjbInside *inside, const OjbStretch *ends, const GPtrArray *line,
                         unsigned suspect, GError **error)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(unsigned));
    const unsigned oldest = MAX(suspect + 1, line->len - MIN(line->len, MOST_READ));

    if (oldest >= line->len)
        return g_steal_pointer(&found);

    const bool read = ojb_graph_submodule(ends->graph)
                          ? find_by_reverting(ends, line, oldest, found, error)
                          : find_by_edits(inside, line, suspect, oldest, found, error);
    return read ? g_steal_pointer(&found) : NULL;
}
