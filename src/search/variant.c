#include "ojbisect/search/variant.h"

OjbVariant ojb_variant_with(OjbVariant variant, OjbSuspect suspect)
{
    if (variant.point.at[suspect.chain] + 1 == suspect.position)
        variant.point.at[suspect.chain]++;
    else
        variant.applied = (OjbSuspect){suspect.chain, suspect.position};
    return variant;
}

static bool is_newer(OjbSuspect a, OjbSuspect b)
{
    return a.chain != b.chain ? a.chain > b.chain : a.position > b.position;
}

static OjbVariant take_off(OjbVariant variant, OjbSuspect suspect, bool forced)
{
    unsigned kept = 0;

    if (!ojb_variant_holds(&variant, suspect))
        return variant;
    g_assert(variant.n_removed < OJB_MAX_CAUSES);

    /* The newest comes first, which is also the order with the fewest conflicts. */
    unsigned at = variant.n_removed++;
    for (; at > 0 && is_newer(suspect, variant.removed[at - 1]); at--) {
        variant.removed[at] = variant.removed[at - 1];
        variant.forced[at] = variant.forced[at - 1];
    }
    variant.removed[at] = (OjbSuspect){suspect.chain, suspect.position};
    variant.forced[at] = forced;

    for (unsigned i = 0; i < variant.n_removed; i++) {
        const OjbSuspect removed = variant.removed[i];

        if (variant.point.at[removed.chain] == removed.position) {
            variant.point.at[removed.chain]--;
            continue;
        }
        variant.forced[kept] = variant.forced[i];
        variant.removed[kept++] = removed;
    }
    variant.n_removed = kept;
    return variant;
}

OjbVariant ojb_variant_without(OjbVariant variant, OjbSuspect suspect)
{
    return take_off(variant, suspect, false);
}

OjbVariant ojb_variant_purged(OjbVariant variant, OjbSuspect suspect)
{
    return take_off(variant, suspect, true);
}

bool ojb_variant_holds(const OjbVariant *variant, OjbSuspect suspect)
{
    for (unsigned i = 0; i < variant->n_removed; i++) {
        if (ojb_suspect_equal(variant->removed[i], suspect))
            return false;
    }
    return variant->point.at[suspect.chain] >= suspect.position ||
           ojb_suspect_equal(variant->applied, suspect);
}

bool ojb_variant_is_plain(const OjbVariant *variant)
{
    return variant->applied.position == 0 && variant->n_removed == 0;
}

bool ojb_variant_equal(const OjbVariant *a, const OjbVariant *b)
{
    if (a->n_removed != b->n_removed || !ojb_suspect_equal(a->applied, b->applied))
        return false;
    for (unsigned i = 0; i < a->n_removed; i++) {
        if (!ojb_suspect_equal(a->removed[i], b->removed[i]) || a->forced[i] != b->forced[i])
            return false;
    }
    return ojb_point_equal(&a->point, &b->point);
}

char *ojb_variant_text(const OjbVariant *variant)
{
    g_autofree char *point = ojb_point_text(&variant->point);
    GString *text = g_string_new(point);

    if (variant->applied.position > 0)
        g_string_append_printf(text, "+%u.%u", variant->applied.chain, variant->applied.position);
    for (unsigned i = 0; i < variant->n_removed; i++)
        g_string_append_printf(text, "-%u.%u%s", variant->removed[i].chain,
                               variant->removed[i].position, variant->forced[i] ? "!" : "");
    return g_string_free(text, FALSE);
}
