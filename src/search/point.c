#include "ojbisect/search/point.h"

#include <glib.h>

char *ojb_point_text(const OjbPoint *point)
{
    GString *text = g_string_new(NULL);
    unsigned count = OJB_MAX_CHAINS;

    while (count > 1 && point->at[count - 1] == 0)
        count--;
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(text, i ? ",%u" : "%u", point->at[i]);
    return g_string_free(text, FALSE);
}

OjbPoint ojb_point_parse(const char *text)
{
    OjbPoint point = {0};

    for (unsigned i = 0; i < OJB_MAX_CHAINS && *text; i++) {
        char *end = NULL;

        point.at[i] = (unsigned)g_ascii_strtoull(text, &end, 10);
        text = end + (*end == ',');
    }
    return point;
}

bool ojb_point_equal(const OjbPoint *a, const OjbPoint *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

bool ojb_point_is_before(const OjbPoint *a, const OjbPoint *b)
{
    for (unsigned i = 0; i < OJB_MAX_CHAINS; i++) {
        if (a->at[i] > b->at[i])
            return false;
    }
    return !ojb_point_equal(a, b);
}

unsigned ojb_point_distance(const OjbPoint *a, const OjbPoint *b)
{
    unsigned steps = 0;

    for (unsigned i = 0; i < OJB_MAX_CHAINS; i++)
        steps += MAX(a->at[i], b->at[i]) - MIN(a->at[i], b->at[i]);
    return steps;
}

unsigned ojb_point_depth(const OjbPoint *point)
{
    return ojb_point_distance(point, &(OjbPoint){0});
}
