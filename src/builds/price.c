#include "ojbisect/builds/price.h"

#include <math.h>

void ojb_prices_learn(json_t *prices, GStrv changed, double seconds)
{
    for (char **path = changed; *path; path++) {
        const json_t *known = json_object_get(prices, *path);

        if (!known || seconds < json_number_value(known))
            json_object_set_new(prices, *path, json_real(seconds));
    }
}

/* Such as ".hpp", or "/Makefile" for a name without one. */
static const char *ending_of(const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') : path;

    return strrchr(name, '.') ? strrchr(name, '.') : name;
}

static double mean_of_ending(json_t *prices, const char *ending)
{
    const char *path = NULL;
    json_t *seconds = NULL;
    unsigned count = 0;
    double sum = 0;

    json_object_foreach(prices, path, seconds) {
        if (strcmp(ending_of(path), ending) == 0) {
            sum += json_number_value(seconds);
            count++;
        }
    }
    return count > 0 ? sum / count : NAN;
}

double ojb_prices_predict(json_t *prices, GStrv changed)
{
    g_autoptr(GHashTable) endings = g_hash_table_new(g_str_hash, g_str_equal);
    double dearest = 0;

    for (char **path = changed; *path; path++) {
        const json_t *known = json_object_get(prices, *path);

        if (!known && !g_hash_table_add(endings, (void *)ending_of(*path)))
            continue;
        const double seconds =
            known ? json_number_value(known) : mean_of_ending(prices, ending_of(*path));
        if (isnan(seconds))
            return NAN;
        dearest = MAX(dearest, seconds);
    }
    return dearest;
}
