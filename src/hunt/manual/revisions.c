/* Verdicts on revisions, as git takes them: what `good REV` and `skip A..B` say of the timeline. */

#include "choice.h"

#include "ojbisect/git/graph.h"
#include "ojbisect/git/tools.h"
#include "ojbisect/store/paths.h"

#include <stdlib.h>

typedef struct {
    const OjbHunt *hunt;
    const OjbCommitChain *chain; /* the only one */
    OjbHistory *history;
    const OjbGraph *graph;
    const OjbObserver *observer;
    GArray *places;
} Finder;

static GArray *new_places(void)
{
    GArray *places = g_array_new(FALSE, TRUE, sizeof(OjbManualPlace));

    g_array_set_clear_func(places, (GDestroyNotify)ojb_manual_place_clear);
    return places;
}

static bool add_located(const OjbHunt *hunt, const char *at, const OjbObserver *observer,
                        GArray *places, GError **error)
{
    g_array_set_size(places, places->len + 1);
    return ojb_manual_locate(hunt, at, NULL, observer,
                             &g_array_index(places, OjbManualPlace, places->len - 1), error);
}

/* The entry keeps the commit that was named, which the search inside a merge reads again. */
static void add_place(const Finder *finder, unsigned position, const char *commit)
{
    OjbManualPlace place = {.point = {{position}}};

    place.candidate = ojb_timeline_candidate(finder->hunt->timeline, &place.point);
    ojb_candidate_set(place.candidate, finder->chain->component, commit);
    g_array_append_val(finder->places, place);
}

/* In the session's workspace, HEAD is the candidate and not the head of the user's checkout. */
static char *resolve(const Finder *finder, const char *revision, GError **error)
{
    g_autofree char *workspace = ojb_path_manual_workspace(finder->hunt->session->dir);
    g_autofree char *real = realpath(workspace, NULL);
    g_autofree char *here = realpath(".", NULL);
    const bool relative = revision[0] == '@' || (g_str_has_prefix(revision, "HEAD") &&
                                                 strchr("~^", revision[strlen("HEAD")]));

    if (relative && real && here && g_str_has_prefix(here, real))
        return ojb_git_resolve(here, revision, error);
    return ojb_history_resolve(finder->history, finder->chain->component, revision, error);
}

/* Only on the way forward does a commit's verdict hold for its ancestors or its descendants. */
static bool goes_forward(const OjbCommitChain *chain, unsigned position)
{
    return position > 0 && !chain->steps[position - 1].removes;
}

static bool add_good(const Finder *finder, const char *revision, const char *commit, GError **error)
{
    const OjbCommitChain *chain = finder->chain;
    unsigned position = chain->length;

    while (goes_forward(chain, position) &&
           !ojb_graph_contains(finder->graph, commit, ojb_chain_head(chain, position)))
        position--;
    if (position == chain->length)
        return ojb_fail_usage(error,
                              "'%s' comes after the failing end of the range. To find what fixed "
                              "the failure, start a hunt with --find-fix",
                              revision);
    if (position > 0 && !ojb_graph_contains(finder->graph, commit, ojb_chain_head(chain, position)))
        return ojb_fail_usage(error, "'%s' rules out none of the suspects", revision);
    add_place(finder, position, commit);
    return true;
}

static bool add_bad(const Finder *finder, const char *revision, const char *commit, GError **error)
{
    const OjbCommitChain *chain = finder->chain;
    unsigned position = chain->length;

    if (ojb_graph_contains(finder->graph, commit, ojb_chain_head(chain, position))) {
        add_place(finder, position, commit);
        return true;
    }
    if (!ojb_graph_contains(finder->graph, ojb_chain_head(chain, position), commit))
        return ojb_fail_usage(error, "'%s' is on a branch that the failing end lacks", revision);
    if (ojb_graph_contains(finder->graph, chain->start, commit))
        return ojb_fail_usage(
            error, "'%s' is older than the good end: start again with an earlier one", revision);
    while (goes_forward(chain, position) &&
           ojb_graph_contains(finder->graph, ojb_chain_head(chain, position - 1), commit))
        position--;
    add_place(finder, position, commit);
    return true;
}

static bool add_skipped_range(const Finder *finder, const char *text, GError **error)
{
    const OjbCommitChain *chain = finder->chain;
    const unsigned before = finder->places->len;
    g_autoptr(OjbRange) range = ojb_range_parse(chain->component, text, error);

    if (range && !range->good)
        return ojb_fail_usage(error, "invalid commits to skip '%s': expected REV or A..B", text);

    g_autofree char *from = range ? resolve(finder, range->good, error) : NULL;
    g_autofree char *to = from ? resolve(finder, range->bad, error) : NULL;
    if (!to)
        return false;
    for (unsigned position = 1; position < chain->length; position++) {
        const char *head = ojb_chain_head(chain, position);

        if (ojb_graph_contains(finder->graph, to, head) &&
            !ojb_graph_contains(finder->graph, from, head))
            add_place(finder, position, head);
    }
    return finder->places->len > before ||
           ojb_fail_usage(error, "'%s' contains no commit that this hunt would test", text);
}

static bool add_revision(const Finder *finder, OjbEntryKind kind, const char *revision,
                         GError **error)
{
    const OjbCommitChain *chain = finder->chain;

    if (kind == OJB_ENTRY_SKIP && strstr(revision, ".."))
        return add_skipped_range(finder, revision, error);

    g_autofree char *commit = resolve(finder, revision, error);
    if (!commit)
        return false;
    if (kind == OJB_ENTRY_SKIP || !goes_forward(chain, chain->length) ||
        ojb_chain_find(chain, commit) >= 0 || ojb_manual_was_asked(finder->hunt, commit))
        return add_located(finder->hunt, commit, finder->observer, finder->places, error);
    return (kind == OJB_ENTRY_GOOD ? add_good : add_bad)(finder, revision, commit, error);
}

GArray *ojb_manual_locate_revisions(const OjbHunt *hunt, OjbEntryKind kind,
                                    const GPtrArray *revisions, const OjbObserver *observer,
                                    GError **error)
{
    const OjbSession *session = hunt->session;
    const OjbCommitChain *chain = &hunt->timeline->chains[0];
    g_autoptr(OjbHistory) history =
        ojb_history_open(session->recipe, ojb_store_folder(session->store), observer);
    g_autofree char *prefix = g_strconcat(chain->component, "=", NULL);
    g_autoptr(GArray) places = new_places();

    for (unsigned i = 0; i < revisions->len; i++) {
        const char *text = revisions->pdata[i];
        const char *revision = text + (g_str_has_prefix(text, prefix) ? strlen(prefix) : 0);

        if (hunt->timeline->n_chains > 1 || strchr(revision, '=')) {
            if (!add_located(hunt, text, observer, places, error))
                return NULL;
            continue;
        }

        g_autoptr(OjbGraph) graph = ojb_graph_open(history, chain->component, error);
        const Finder finder = {hunt, chain, history, graph, observer, places};
        if (!graph || !add_revision(&finder, kind, revision, error))
            return NULL;
    }
    return g_steal_pointer(&places);
}
