#include "end.h"

#include "ojbisect/base/units.h"
#include "ojbisect/builds/prebuilt.h"
#include "ojbisect/git/dates.h"
#include "ojbisect/net/http.h"

#define HOUR ((gint64)3600)

void ojb_resolved_end_clear(OjbResolvedEnd *end)
{
    g_clear_pointer(&end->meaning, g_free);
    g_clear_pointer(&end->named, ojb_candidate_free);
}

/*
 * Nobody says which time zone a date is in, so it covers twelve hours each way, and our own zone.
 */
static void resolve_date(const char *date, bool is_older, OjbResolvedEnd *resolved)
{
    g_autofree char *text = g_strconcat(date, is_older ? "T00:00:00" : "T23:59:59", NULL);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GTimeZone) ours = g_time_zone_new_local();
    g_autoptr(GDateTime) in_utc = g_date_time_new_from_iso8601(text, utc);
    g_autoptr(GDateTime) here = g_date_time_new_from_iso8601(text, ours);
    const gint64 anywhere = g_date_time_to_unix(in_utc) + (is_older ? -12 : 12) * HOUR;
    const gint64 local = here ? g_date_time_to_unix(here) : anywhere;

    resolved->time = is_older ? MIN(anywhere, local) - 1 : MAX(anywhere, local);
    resolved->meaning =
        g_strdup_printf("the %s of that day, in any time zone", is_older ? "start" : "end");
    resolved->is_date = true;
}

/* A build of that day may lack older commits. All components move back, so that they still fit. */
static void allow_for_lag(const OjbRecipe *recipe, OjbResolvedEnd *resolved)
{
    const OjbComponent *slowest = NULL;

    for (unsigned i = 0; i < recipe->components->len; i++) {
        const OjbComponent *component = recipe->components->pdata[i];

        if (component->lag > (slowest ? slowest->lag : 0))
            slowest = component;
    }
    if (!slowest)
        return;
    g_autofree char *day = resolved->meaning;
    g_autofree char *lag = ojb_duration_format(slowest->lag);
    resolved->lag = (gint64)slowest->lag;
    resolved->time -= resolved->lag;
    resolved->meaning =
        g_strdup_printf("%s, less the %s by which builds may trail %s", day, lag, slowest->name);
}

/* Names each component that has the revision. */
static bool look_up(const OjbEndContext *context, const char *revision, OjbResolvedEnd *resolved,
                    GError **error)
{
    for (unsigned i = 0; i < context->recipe->components->len; i++) {
        const OjbComponent *component = context->recipe->components->pdata[i];
        g_autofree char *commit = NULL;

        if (!ojb_history_look_up(context->history, component->name, revision, &commit, error))
            return false;
        if (commit)
            ojb_candidate_set(resolved->named, component->name, commit);
    }
    return true;
}

static bool resolve_build(const OjbEndContext *context, const char *source,
                          OjbResolvedEnd *resolved, GError **error)
{
    const OjbImport import = {.source = source, .recipe = context->recipe};
    bool known = false;
    g_autoptr(OjbProduct) product =
        ojb_prebuilt_import(context->cache, &import, context->observer, &known, error);

    if (!product)
        return false;
    for (unsigned i = 0; i < product->candidate->count; i++) {
        const OjbPin *pin = &product->candidate->pins[i];

        if (!ojb_recipe_component(context->recipe, pin->component))
            continue;
        g_autofree char *commit =
            ojb_history_resolve(context->history, pin->component, pin->commit, error);
        if (!commit)
            return false;
        ojb_candidate_set(resolved->named, pin->component, commit);
    }
    resolved->meaning = g_strdup("a finished build");
    return resolved->named->count > 0 ||
           ojb_fail_usage(error, "that build names no component of %s", context->recipe->source);
}

static bool resolve_name(const OjbEndContext *context, const OjbEnd *end, OjbResolvedEnd *resolved,
                         GError **error)
{
    g_autofree char *given = ojb_version_parse(OJB_VERSION_RELEASE, end->text);
    g_autofree char *update = ojb_version_parse(OJB_VERSION_JDK, end->text);
    const char *release = update ? ojb_version_release_of(update) : given;
    g_autofree char *tag = release ? g_strconcat("openj9-", release, NULL) : NULL;

    if (tag && !look_up(context, tag, resolved, error))
        return false;
    if (resolved->named->count > 0) {
        resolved->meaning = g_strdup_printf(
            update ? "the tag %s (a guess: that release came out with this JDK update)"
                   : "the tag %s",
            tag);
        return true;
    }
    /* In other repositories "v0.3.0" may be a tag as it stands. */
    if (!look_up(context, end->text, resolved, error))
        return false;
    resolved->meaning = g_strdup("a revision");
    if (resolved->named->count > 0)
        return true;
    if (tag)
        return ojb_fail_usage(
            error,
            "no repository of %s has the tag '%s'; a local clone may need 'git fetch --tags'",
            context->recipe->source, tag);
    if (update)
        return ojb_fail_usage(error,
                              "ojbisect does not know which OpenJ9 release came with JDK %s: give "
                              "the release that its 'java -version' names, or a date",
                              update);
    return ojb_fail_usage(error, "it is not a date (2024-05-07), a release (0.43.0), a JDK update "
                                 "(17.0.9), a file, a folder, or a revision of any component");
}

/* A folder such as "jdk-17.0.9+9" is a build, but not every file that has the name of a tag. */
static bool find_if_build(const OjbEndContext *context, const OjbEnd *end, bool *is_build,
                          GError **error)
{
    g_autofree char *release = ojb_version_parse(OJB_VERSION_RELEASE, end->text);
    g_autofree char *update = ojb_version_parse(OJB_VERSION_JDK, end->text);
    g_autofree char *described = g_build_filename(end->text, "release", NULL);
    g_auto(OjbResolvedEnd) revision = {.named = ojb_candidate_new()};

    *is_build = !end->is_reported &&
                (ojb_url_is_http(end->text) || g_file_test(described, G_FILE_TEST_IS_REGULAR));
    if (*is_build || end->is_reported || release || update ||
        !g_file_test(end->text, G_FILE_TEST_EXISTS))
        return true;
    if (!g_path_is_absolute(end->text) && !look_up(context, end->text, &revision, error))
        return false;
    *is_build = revision.named->count == 0;
    return true;
}

bool ojb_end_resolve(const OjbEndContext *context, const OjbEnd *end, bool is_older,
                     OjbResolvedEnd *resolved, GError **error)
{
    g_autofree char *date = ojb_version_parse(OJB_VERSION_DATE, end->text);
    bool names_build = false;

    *resolved = (OjbResolvedEnd){.named = ojb_candidate_new()};
    if (!find_if_build(context, end, &names_build, error))
        return false;
    if (date && !names_build) {
        resolve_date(date, is_older, resolved);
        if (is_older)
            allow_for_lag(context->recipe, resolved);
        return true;
    }
    if (!(names_build ? resolve_build(context, end->text, resolved, error)
                      : resolve_name(context, end, resolved, error)))
        return false;
    for (unsigned i = 0; i < resolved->named->count; i++) {
        const OjbPin *pin = &resolved->named->pins[i];
        gint64 time = 0;

        if (!ojb_history_time_of(context->history, pin->component, pin->commit, &time, error))
            return false;
        resolved->time = MAX(resolved->time, time);
    }
    return true;
}
