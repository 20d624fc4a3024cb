#include "wording.h"

#include "ojbisect/base/text.h"
#include "ojbisect/builds/prebuilt.h"

/* Longer values are lists, such as MODULES, of which only the words that differ are shown. */
#define LONG_VALUE 120

static char *show_value(const char *value, const char *other)
{
    if (!value)
        return g_strdup("nothing");
    if (!other || MAX(strlen(value), strlen(other)) <= LONG_VALUE)
        return g_strdup_printf("\"%s\"", value);

    g_auto(GStrv) words = g_strsplit(value, " ", -1);
    g_auto(GStrv) others = g_strsplit(other, " ", -1);
    GString *shown = g_string_new("\"...");
    for (char **word = words; *word; word++) {
        if (!g_strv_contains((const char *const *)others, *word))
            g_string_append_printf(shown, " %s", *word);
    }
    return g_string_free(g_string_append_c(shown, '"'), FALSE);
}

GStrv ojb_swap_release_lines(const OjbDifference *difference)
{
    g_autoptr(json_t) good = ojb_prebuilt_release(difference->good);
    g_autoptr(json_t) bad = ojb_prebuilt_release(difference->bad);
    g_autoptr(json_t) both = json_copy(good);
    GStrv lines = g_new0(char *, 1);

    json_object_update_missing(both, bad);
    for (void *at = json_object_iter(both); at; at = json_object_iter_next(both, at)) {
        const char *key = json_object_iter_key(at);
        const char *in_good = ojb_json_get_text(good, key);
        const char *in_bad = ojb_json_get_text(bad, key);

        if (g_strcmp0(in_good, in_bad) == 0)
            continue;
        g_autofree char *first = show_value(in_good, in_bad);
        g_autofree char *second = show_value(in_bad, in_good);
        g_autofree char *line = g_strdup_printf("%s: good %s, bad %s", key, first, second);
        ojb_member_add_text(&lines, line);
    }
    return lines;
}

char *ojb_swap_overview(const OjbDifference *difference)
{
    const unsigned total = difference->files->len;
    unsigned counts[OJB_FILE_REMOVED + 1] = {0};

    for (unsigned i = 0; i < total; i++)
        counts[ojb_difference_file(difference, i)->change]++;
    return g_strdup_printf("%u file%s differ%s: %u changed, %u added and %u removed", total,
                           ojb_text_plural(total), total == 1 ? "s" : "", counts[OJB_FILE_CHANGED],
                           counts[OJB_FILE_ADDED], counts[OJB_FILE_REMOVED]);
}

static const char *conclusion(OjbStatus status, unsigned files)
{
    switch (status) {
    case OJB_STATUS_FOUND:
        return files == 1 ? "This file of the bad product makes the good one fail."
                          : "These files of the bad product together make the good one fail.";
    case OJB_STATUS_AMBIGUOUS:
        return "These files of the bad product make the good one fail. They could not be tested "
               "separately, because the VM does not start with only some of them.";
    case OJB_STATUS_NOT_REPRODUCED:
        return "The bad product never failed. Check the test, or raise search.reproduce_runs.";
    case OJB_STATUS_NOT_IN_RANGE:
        return "The good product fails as well, so no file is to blame. Check that the test uses "
               "$OJB_PRODUCT, or try an older product.";
    default:
        return files > 0 ? "The search has not ended: more files than these may be needed."
                         : "The search has not ended.";
    }
}

OjbSwapResult *ojb_swap_result(const OjbDifference *difference, const OjbSet *set)
{
    const bool answered = set->status == OJB_STATUS_FOUND || set->status == OJB_STATUS_AMBIGUOUS;
    const unsigned count = set->items ? set->items->len : 0;
    g_autofree char *overview = ojb_swap_overview(difference);
    g_autoptr(GString) note = g_string_new(conclusion(set->status, count));
    OjbSwapResult *result = ojb_struct_new(&ojb_swap_result_type);

    for (unsigned i = 0; i < count; i++) {
        const OjbSwapFile *file =
            ojb_difference_file(difference, g_array_index(set->items, unsigned, i));

        ojb_member_add_text(&result->files, file->path);
        if (file->change != OJB_FILE_CHANGED && set->status == OJB_STATUS_FOUND)
            g_string_append_printf(note, " Only the %s product has %s.",
                                   file->change == OJB_FILE_ADDED ? "bad" : "good", file->path);
    }
    g_string_append_printf(note, " In all, %s.", overview);
    if (answered)
        result->confidence = set->confidence;
    g_strfreev(result->release);
    result->release = ojb_swap_release_lines(difference);
    result->note = g_strdup(note->str);
    return result;
}
