/* From two ends to a range for each component. */

#include "ojbisect/exec/jenkins.h"
#include "ojbisect/git/dates.h"
#include "ojbisect/net/http.h"
#include "ojbisect/verdict/log.h"

#include "end.h"

/* A nightly's range over a long weekend is still short. */
#define LONG_RANGE_SECONDS ((gint64)4 * 24 * 3600)

void ojb_ends_clear(OjbEnds *ends)
{
    g_clear_pointer(&ends->ends[0].text, g_free);
    g_clear_pointer(&ends->ends[1].text, g_free);
    g_clear_pointer(&ends->told, g_strv_builder_unref);
    g_clear_pointer(&ends->also_good, g_strfreev);
}

unsigned ojb_ends_index(bool find_fix, bool is_good)
{
    return is_good == find_fix;
}

OjbRange *ojb_ranges_find(const GPtrArray *ranges, const char *component)
{
    for (unsigned i = 0; i < ranges->len; i++) {
        if (strcmp(((const OjbRange *)ranges->pdata[i])->component, component) == 0)
            return ranges->pdata[i];
    }
    return NULL;
}

/* A Jenkins job that is not given a component's commit takes its own. */
static bool can_move(const OjbRecipe *recipe, const OjbComponent *component)
{
    return ojb_jenkins_check_moving(recipe, component->name, NULL);
}

static char *day_of(gint64 time)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(time);

    return moment ? g_date_time_format(moment, "%F %H:%M UTC") : g_strdup("today");
}

/* The terminal gets a line for each component, and the session one sentence. */
static void tell(const OjbEnds *ends, const OjbObserver *observer, const char *text)
{
    static OjbPattern row = {"\\n  (\\S++) ++"};
    g_autofree char *sentence = ojb_pattern_replace(&row, text, "; \\1 ");

    ojb_observer_note(observer, OJB_NOTE_STEP, "%s", text);
    if (ends->told)
        g_strv_builder_add(ends->told, sentence);
}

/* An end with a commit of every component. */
typedef struct {
    OjbResolvedEnd own;
    OjbCandidate *by_date;
    GString *told; /* what it was resolved to; NULL if there is no such end */
} Side;

static void side_clear(Side *side)
{
    ojb_resolved_end_clear(&side->own);
    g_clear_pointer(&side->by_date, ojb_candidate_free);
    if (side->told)
        g_string_free(side->told, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

static bool read_side(const OjbEndContext *context, const OjbEnd *end, bool is_older, Side *side,
                      GError **error)
{
    g_autofree char *label =
        ojb_url_is_http(end->text) ? ojb_url_label(end->text) : g_strdup(end->text);
    const char *name = end->is_good ? "good" : "bad";

    if (!ojb_end_resolve(context, end, is_older, &side->own, error)) {
        g_prefix_error(error, end->is_reported ? "the report's %s end, %s: " : "--%s %s: ", name,
                       label);
        return false;
    }
    side->told = g_string_new(NULL);
    /* The sentence may be posted, where a local path has no place. */
    g_autofree char *file =
        g_file_test(label, G_FILE_TEST_EXISTS) ? g_path_get_basename(label) : NULL;
    g_string_printf(side->told, "the %s end, %s, is %s", name, file ? file : label,
                    side->own.meaning);
    side->by_date = ojb_history_at(context->history, side->own.time, error);
    return side->by_date != NULL;
}

static bool read_tip(const OjbEndContext *context, Side *side, GError **error)
{
    side->own = (OjbResolvedEnd){.named = ojb_candidate_new(), .time = G_MAXINT64};
    side->told = g_string_new("no newer end is given, so it is the tip of each branch");
    side->by_date = ojb_history_at(context->history, G_MAXINT64, error);
    return side->by_date != NULL;
}

static bool names(const Side *side, const char *component)
{
    return side->told && ojb_candidate_get(side->own.named, component);
}

/* Gives the range the side's commit, unless it has that end already. */
static bool fill(const OjbEndContext *context, Side *side, OjbRange *range, bool is_older,
                 GError **error)
{
    char **slot = is_older ? &range->good : &range->bad;
    const char *other = is_older ? range->bad : range->good;
    const bool is_named = names(side, range->component);
    bool overshoots = false;

    if (*slot || !side->told)
        return true;
    const char *commit =
        ojb_candidate_get(is_named ? side->own.named : side->by_date, range->component);
    /* Builds get OMR's commits some time after their dates, so a guess may lie beyond the other
     * end. */
    if (!is_named && other &&
        !ojb_history_precedes(context->history, range->component, is_older ? other : commit,
                              is_older ? commit : other, false, &overshoots, error))
        return false;
    *slot = overshoots ? ojb_history_resolve(context->history, range->component, other, error)
                       : g_strdup(commit);
    if (!*slot)
        return false;
    g_autofree char *day = day_of(side->own.time);
    g_string_append_printf(side->told, "\n  %-10s %.10s", range->component, *slot);
    if (!is_named)
        g_string_append_printf(side->told, " (a guess: its branch as of %s)", day);
    return true;
}

static bool add_also_good(const OjbEndContext *context, const OjbEnds *ends, bool find_fix,
                          GPtrArray *ranges, GError **error)
{
    for (char **text = ends->also_good; text && *text; text++) {
        g_auto(Side) side = {0};

        if (!read_side(context, &(OjbEnd){*text, true}, !find_fix, &side, error))
            return false;
        if (side.own.is_date || find_fix)
            return ojb_fail_usage(
                error, "--good %s: a second --good cannot be a date, nor go with --find-fix",
                *text);
        for (unsigned i = 0; i < ranges->len; i++) {
            OjbRange *range = ranges->pdata[i];

            if (names(&side, range->component))
                g_ptr_array_add(range->also_good,
                                g_strdup(ojb_candidate_get(side.own.named, range->component)));
        }
    }
    return true;
}

static bool check_order(const OjbEnds *ends, bool find_fix, const Side *older, const Side *newer,
                        GError **error)
{
    if (!older->told || !ends->ends[1].text || !(older->own.is_date || newer->own.is_date))
        return true;

    /* The times of two dates overlap, since each covers all time zones. */
    g_autofree char *first = ojb_version_parse(OJB_VERSION_DATE, ends->ends[0].text);
    g_autofree char *last = ojb_version_parse(OJB_VERSION_DATE, ends->ends[1].text);
    if (first && last ? strcmp(first, last) <= 0
                      : older->own.time + older->own.lag <= newer->own.time)
        return true;
    return ojb_fail_usage(error, "the %s end is later than the %s one. %s",
                          find_fix ? "bad" : "good", find_fix ? "good" : "bad",
                          find_fix ? "With --find-fix the good end is the newer one"
                                   : "To find a fix, add --find-fix");
}

/* Whether some range has a newer end, which then also dates the components that nobody named. */
static bool has_newer_end(const GPtrArray *ranges)
{
    bool found = false;

    for (unsigned i = 0; i < ranges->len; i++) {
        const OjbRange *range = ranges->pdata[i];

        found |= range->bad && g_strcmp0(range->good, range->bad) != 0;
    }
    return found;
}

bool ojb_ends_resolve(const OjbEnds *ends, bool find_fix, const OjbRecipe *recipe,
                      OjbHistory *history, const char *cache, GPtrArray *ranges,
                      const OjbObserver *observer, GError **error)
{
    const OjbEndContext context = {history, recipe, cache, observer};
    g_auto(Side) older = {0};
    g_auto(Side) newer = {0};

    if (ends->ends[0].text && !read_side(&context, &ends->ends[0], true, &older, error))
        return false;
    if (ends->ends[1].text && !read_side(&context, &ends->ends[1], false, &newer, error))
        return false;
    if (older.told && !newer.told && !has_newer_end(ranges) && !read_tip(&context, &newer, error))
        return false;
    if (!check_order(ends, find_fix, &older, &newer, error))
        return false;
    for (unsigned i = 0; i < recipe->components->len; i++) {
        const OjbComponent *component = recipe->components->pdata[i];
        OjbRange *range = ojb_ranges_find(ranges, component->name);
        /* Two releases or builds were tried with the same tests, while nightlies take the day's. */
        const bool takes_part = component->role == OJB_ROLE_BUILD || older.own.is_date ||
                                newer.own.is_date || names(&older, component->name) ||
                                names(&newer, component->name);

        if (!range && newer.told && takes_part && can_move(recipe, component))
            g_ptr_array_add(ranges, range = ojb_range_new(component->name, NULL, NULL));
        if (range && !(fill(&context, &newer, range, false, error) &&
                       fill(&context, &older, range, true, error)))
            return false;
    }
    if (older.told)
        tell(ends, observer, older.told->str);
    if (newer.told)
        tell(ends, observer, newer.told->str);
    return add_also_good(&context, ends, find_fix, ranges, error);
}

bool ojb_ends_follow(const OjbEnds *ends, const OjbRecipe *recipe, OjbHistory *history,
                     GPtrArray *ranges, bool find_fix, const OjbObserver *observer, GError **error)
{
    g_autoptr(GPtrArray) unnamed = g_ptr_array_new();
    gint64 period[2] = {0};

    for (unsigned i = 0; i < recipe->components->len; i++) {
        const OjbComponent *component = recipe->components->pdata[i];

        if (component->role == OJB_ROLE_BUILD && can_move(recipe, component) &&
            !ojb_ranges_find(ranges, component->name))
            g_ptr_array_add(unnamed, component->name);
    }
    if (unnamed->len > 0 && !ojb_history_period(history, ranges, find_fix, period, error))
        return false;
    if (period[1] - period[0] <= LONG_RANGE_SECONDS)
        return true;
    g_autoptr(OjbCandidate) from = ojb_history_at(history, period[0], error);
    g_autoptr(OjbCandidate) to = from ? ojb_history_at(history, period[1], error) : NULL;
    g_autofree char *first = day_of(period[0]);
    g_autofree char *last = day_of(period[1]);
    for (unsigned i = 0; to && i < unnamed->len; i++) {
        const char *name = unnamed->pdata[i];

        if (strcmp(ojb_candidate_get(from, name), ojb_candidate_get(to, name)) == 0)
            continue;
        g_ptr_array_add(ranges, ojb_range_new(name, ojb_candidate_get(from, name),
                                              ojb_candidate_get(to, name)));
        g_autofree char *text =
            g_strdup_printf("%s: a guess: it has no range, so it moves along by date, from %.10s "
                            "to %.10s; --%s REV uses one commit for all builds",
                            name, first, last, name);
        tell(ends, observer, text);
    }
    return to != NULL;
}
