/* The nights of a job. Each is fetched once, and is remembered after Jenkins has discarded it. */

#include "nightly.h"

#define MOST_NIGHTS 60

static int compare_numbers(const void *a, const void *b)
{
    const unsigned first = (*(OjbNight *const *)a)->number;
    const unsigned second = (*(OjbNight *const *)b)->number;

    return (first > second) - (first < second);
}

static bool is_finished(const json_t *build)
{
    return ojb_json_get_text(build, "result") && !json_is_true(json_object_get(build, "building"));
}

/* A recreated job reuses build numbers, so a night is identified by its time too. */
static bool learn(const OjbBot *bot, OjbJenkins *jenkins, const json_t *build, const char *prefix,
                  json_t *known, GError **error)
{
    const unsigned number = ojb_json_get_count(build, "number");
    const json_t *time = json_object_get(build, "timestamp");
    g_autofree char *key = g_strdup_printf("%s%u", prefix, number);

    if (json_equal(json_object_get(json_object_get(known, key), "timestamp"), time))
        return true;
    ojb_observer_note(bot->observer, OJB_NOTE_STEP, "reading %s #%u", jenkins->job, number);
    g_autoptr(OjbNight) night = ojb_night_fetch(jenkins, number, error);
    if (!night)
        return false;
    json_t *memory = ojb_struct_store(&ojb_night_type, night, NULL);
    json_object_set(memory, "timestamp", (json_t *)time);
    json_object_set_new(known, key, memory);
    return ojb_store_remember(bot->store, key, memory, error);
}

GPtrArray *ojb_nights_read(const OjbBot *bot, OjbJenkins *jenkins, GError **error)
{
    g_autofree char *prefix = g_strconcat(OJB_MEMORY_NIGHT, jenkins->job, " #", NULL);
    g_autoptr(json_t) job =
        ojb_jenkins_get(jenkins, jenkins->job_url,
                        "nextBuildNumber,builds[number,result,building,timestamp]", error);
    g_autoptr(json_t) known = job ? ojb_store_recall_all(bot->store, prefix, error) : NULL;
    g_autoptr(GPtrArray) nights = g_ptr_array_new_with_free_func(ojb_struct_free);
    const json_t *builds = json_object_get(job, "builds");
    const unsigned next = ojb_json_get_count(job, "nextBuildNumber");

    if (!known)
        return NULL;
    for (size_t i = 0; i < json_array_size(builds); i++) {
        const json_t *build = json_array_get(builds, i);
        const bool recent = ojb_json_get_count(build, "number") + MOST_NIGHTS >= next;

        if (recent && is_finished(build) && !learn(bot, jenkins, build, prefix, known, error))
            return NULL;
    }

    const char *key = NULL;
    json_t *memory = NULL;
    json_object_foreach(known, key, memory) {
        g_autoptr(OjbNight) night = ojb_struct_load(&ojb_night_type, memory, NULL);

        if (night->number < next && night->number + MOST_NIGHTS >= next)
            g_ptr_array_add(nights, g_steal_pointer(&night));
        else if (!ojb_store_remember(bot->store, key, NULL, error))
            return NULL;
    }
    g_ptr_array_sort(nights, compare_numbers);
    return g_steal_pointer(&nights);
}
