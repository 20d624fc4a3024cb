/*
 * Works out which candidate a person's result is about. A result at the wrong one would blame an
 * innocent commit.
 */

#include "choice.h"

#include "ojbisect/base/sha.h"

static const OjbCommitChain *chain_of(const OjbTimeline *timeline, const char *component)
{
    for (unsigned i = 0; i < timeline->n_chains; i++) {
        if (strcmp(timeline->chains[i].component, component) == 0)
            return &timeline->chains[i];
    }
    return NULL;
}

void ojb_manual_place_clear(OjbManualPlace *place)
{
    g_clear_pointer(&place->candidate, ojb_candidate_free);
    g_clear_pointer(&place->question, g_free);
}

/* The lines of ojb_manual_asked_text(). There are none unless one candidate was asked for. */
static GStrv last_asked_lines(const OjbHunt *hunt)
{
    GStrv asked = hunt->session->request->asked;
    const char *text = *asked ? asked[g_strv_length(asked) - 1] : "";

    return g_strsplit(strcmp(text, OJB_ASKED_SEVERAL) == 0 ? "" : text, "\n", 3);
}

static bool last_asked(const OjbHunt *hunt, OjbPoint *point)
{
    g_auto(GStrv) lines = last_asked_lines(hunt);

    if (g_strv_length(lines) != 1)
        return false;
    *point = ojb_point_parse(lines[0]);
    return true;
}

static OjbCandidate *parse_named(const OjbTimeline *timeline, const char *at, GError **error)
{
    const bool bare = timeline->n_chains == 1 && !strchr(at, '=');
    g_autofree char *text =
        bare ? g_strconcat(timeline->chains[0].component, "=", at, NULL) : g_strdup(at);

    return ojb_candidate_parse(text, error);
}

/* A person may have applied the change by hand, so only another commit of the range disagrees. */
static bool disagrees(const OjbTimeline *timeline, const OjbCandidate *asked,
                      const OjbCandidate *told, bool any_other)
{
    for (unsigned i = 0; told && i < told->count; i++) {
        const OjbPin *pin = &told->pins[i];
        const OjbCommitChain *chain = chain_of(timeline, pin->component);
        const char *commit = ojb_candidate_get(asked, pin->component);

        if (commit && ojb_sha_matches(commit, pin->commit))
            continue;
        if (any_other || (chain && ojb_chain_find(chain, pin->commit) >= 0))
            return true;
    }
    return false;
}

/* Whether the result is about the candidate that the stage `confirm` asked for last. */
static bool locate_in_trial(const OjbHunt *hunt, const char *at, const OjbCandidate *seen,
                            OjbManualPlace *place)
{
    g_auto(GStrv) lines = last_asked_lines(hunt);
    g_autoptr(OjbCandidate) asked =
        g_strv_length(lines) == 3 ? ojb_candidate_parse(lines[2], NULL) : NULL;
    g_autoptr(OjbCandidate) named = at ? parse_named(hunt->timeline, at, NULL) : NULL;

    if (!asked || (at && !named) || disagrees(hunt->timeline, asked, named, true) ||
        disagrees(hunt->timeline, asked, seen, false))
        return false;
    *place =
        (OjbManualPlace){g_steal_pointer(&asked), ojb_point_parse(lines[0]), g_strdup(lines[1])};
    return true;
}

bool ojb_manual_was_asked(const OjbHunt *hunt, const char *commit)
{
    g_auto(OjbManualPlace) place = {0};

    return locate_in_trial(hunt, commit, NULL, &place);
}

/* Only tags, branches and mistakes need the repository. */
static char *resolve(const OjbHunt *hunt, const OjbPin *pin, const OjbObserver *observer,
                     GError **error)
{
    const OjbSession *session = hunt->session;
    g_autoptr(OjbHistory) history =
        ojb_history_open(session->recipe, ojb_store_folder(session->store), observer);

    return ojb_history_resolve(history, pin->component, pin->commit, error);
}

static bool place_pin(const OjbHunt *hunt, const OjbPin *pin, const OjbObserver *observer,
                      OjbPoint *point, GError **error)
{
    const OjbTimeline *timeline = hunt->timeline;
    const OjbCommitChain *chain = chain_of(timeline, pin->component);
    const char *held = ojb_candidate_get(timeline->end, pin->component);
    int position = chain ? ojb_chain_find(chain, pin->commit) : -1;

    if (!held)
        return ojb_fail_usage(error, "unknown component '%s'", pin->component);
    if (position < 0 && !ojb_sha_matches(held, pin->commit)) {
        g_autofree char *commit = resolve(hunt, pin, observer, error);

        if (!commit)
            return false;
        if (!chain && !ojb_sha_matches(held, commit))
            return ojb_fail_usage(error, "'%s' is outside the range: %s is held at %.10s",
                                  pin->commit, pin->component, held);
        position = chain ? ojb_chain_find(chain, commit) : -1;
    }
    if (chain && position < 0)
        return ojb_fail_usage(error,
                              "'%s' is outside the range: it is not among the first-parent "
                              "commits of %s from %.10s to %.10s",
                              pin->commit, chain->component, chain->start, held);
    if (chain)
        point->at[chain - timeline->chains] = (unsigned)position;
    return true;
}

static bool locate_named(const OjbHunt *hunt, const char *at, const OjbObserver *observer,
                         OjbPoint *point, GError **error)
{
    const OjbTimeline *timeline = hunt->timeline;
    g_autoptr(OjbCandidate) named = parse_named(timeline, at, error);

    for (unsigned i = 0; named && i < named->count; i++) {
        if (!place_pin(hunt, &named->pins[i], observer, point, error))
            return false;
    }
    for (unsigned i = 0; named && i < timeline->n_chains; i++) {
        const char *component = timeline->chains[i].component;

        if (!ojb_candidate_get(named, component))
            return ojb_fail_usage(error, "no commit of '%s', which moves in this hunt; add %s=SHA",
                                  component, component);
    }
    return named != NULL;
}

/* Takes from a log's banner what it says. Whatever it leaves open must be as `next` asked. */
static bool locate_seen(const OjbHunt *hunt, const OjbCandidate *seen, OjbPoint *point,
                        GError **error)
{
    const bool asked = last_asked(hunt, point);
    const char *missing = NULL;
    bool as_asked = asked;

    for (unsigned i = 0; i < hunt->timeline->n_chains; i++) {
        const OjbCommitChain *chain = &hunt->timeline->chains[i];
        const char *commit = seen ? ojb_candidate_get(seen, chain->component) : NULL;
        const int position = commit ? ojb_chain_find(chain, commit) : -1;

        if (!commit) {
            missing = chain->component;
            continue;
        }
        if (position < 0)
            return ojb_fail_usage(error,
                                  "the log is of %s '%s', which is outside the range; if that is a "
                                  "patched candidate, name the candidate with --at",
                                  chain->component, commit);
        as_asked = as_asked && point->at[i] == (unsigned)position;
        point->at[i] = (unsigned)position;
    }
    if (!missing || as_asked)
        return true;
    if ((!seen || seen->count == 0) && !asked && *hunt->session->request->asked)
        return ojb_fail_usage(error, "several candidates were offered: name this one with --at");
    if (!seen || seen->count == 0)
        return ojb_fail_usage(error,
                              "no candidate yet: run 'ojbisect next', or name one with --at");
    return ojb_fail_usage(error,
                          "the log does not say which commit of '%s' was tested; name the "
                          "candidate with --at",
                          missing);
}

static bool check_banner(const OjbHunt *hunt, const OjbCandidate *seen, const OjbPoint *point,
                         const OjbObserver *observer, GError **error)
{
    g_autoptr(OjbCandidate) candidate = ojb_timeline_candidate(hunt->timeline, point);

    for (unsigned i = 0; seen && i < seen->count; i++) {
        const OjbPin *pin = &seen->pins[i];
        const OjbCommitChain *chain = chain_of(hunt->timeline, pin->component);
        const char *expected = ojb_candidate_get(candidate, pin->component);

        if (!expected || ojb_sha_matches(expected, pin->commit))
            continue;
        if (chain && ojb_chain_find(chain, pin->commit) >= 0)
            return ojb_fail_usage(error, "the log is of %s '%s', but --at names %.10s",
                                  pin->component, pin->commit, expected);
        ojb_observer_note(observer, OJB_NOTE_WARNING,
                          "the log is of %s %s, where the candidate has %.10s", pin->component,
                          pin->commit, expected);
    }
    return true;
}

bool ojb_manual_locate(const OjbHunt *hunt, const char *at, const OjbCandidate *seen,
                       const OjbObserver *observer, OjbManualPlace *place, GError **error)
{
    OjbPoint *point = &place->point;

    if (locate_in_trial(hunt, at, seen, place))
        return true;
    *point = (OjbPoint){0};
    if (at && !locate_named(hunt, at, observer, point, error))
        return false;
    if (!at && !locate_seen(hunt, seen, point, error))
        return false;
    place->candidate = ojb_timeline_candidate(hunt->timeline, point);
    return check_banner(hunt, seen, point, observer, error);
}
