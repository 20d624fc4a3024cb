#include "other_causes.h"

#include "../confirm/variants.h"

/* Lists them newest first, which is the order with the fewest conflicts. */
static unsigned list_held(const OjbHunter *hunter, const OjbPoint *point,
                          OjbSuspect held[OJB_MAX_CAUSES])
{
    const GPtrArray *culprits = hunter->result->culprits;
    unsigned count = 0;

    for (unsigned i = MIN(culprits->len, OJB_MAX_CAUSES); i-- > 0;) {
        const OjbCulprit *other = culprits->pdata[i];

        for (unsigned c = 0; other != hunter->culprit && c < hunter->timeline->n_chains; c++) {
            const unsigned position = ojb_point_parse(other->failing).at[c];

            if (strcmp(hunter->timeline->chains[c].component, other->named.component) == 0 &&
                position <= point->at[c])
                held[count++] = (OjbSuspect){c, position};
        }
    }
    return count;
}

OjbVariant ojb_other_causes_variant(const OjbHunter *hunter, const OjbPoint *point)
{
    OjbSuspect held[OJB_MAX_CAUSES];
    const unsigned count = list_held(hunter, point, held);
    OjbVariant variant = {*point};

    for (unsigned i = 0; i < count; i++)
        variant = ojb_variant_purged(variant, held[i]);
    return variant;
}

bool ojb_other_causes_reach(const OjbHunter *hunter, const OjbPoint *point)
{
    OjbSuspect held[OJB_MAX_CAUSES];

    return list_held(hunter, point, held) > 0;
}

bool ojb_other_causes_remove(const OjbHunter *hunter, const OjbPoint *point,
                             OjbCandidate *candidate, GError **error)
{
    OjbSuspect held[OJB_MAX_CAUSES];
    const unsigned count = list_held(hunter, point, held);

    for (unsigned i = 0; i < count; i++) {
        const char *component = hunter->timeline->chains[held[i].chain].component;
        OjbChange change = ojb_suspect_change(hunter->timeline, held[i], true);
        g_auto(OjbApplied) applied = {0};

        change.forced = true;
        if (!ojb_history_apply(ojb_runner_history(hunter->runner), component,
                               ojb_candidate_get(candidate, component), &change, 1, &applied,
                               error))
            return false;
        if (applied.commit && !applied.unchanged)
            ojb_candidate_set(candidate, component, applied.commit);
    }
    return true;
}

OjbCandidate *ojb_other_causes_candidate(const OjbHunter *hunter, const OjbPoint *point,
                                         GError **error)
{
    g_autoptr(OjbCandidate) candidate = ojb_timeline_candidate(hunter->timeline, point);

    return ojb_other_causes_remove(hunter, point, candidate, error) ? g_steal_pointer(&candidate)
                                                                    : NULL;
}
