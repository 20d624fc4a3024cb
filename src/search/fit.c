#include "fit.h"

#include "internal.h"

/* The log of the likelihood ratio by which a build's rate differs from that of the others. */
#define ODD_CONTRAST 6.0
/* A rate of its own gains each build about half a unit by chance, which this allows for. */
#define CHANCE_GAIN 0.9

/* The builds of which a theory is sure that they have the fault, or that they lack it. */
typedef struct {
    OjbTally all;
    bool called_bad;
    bool called_good;
    bool alike;
} Group;

static Group group_of(const GArray *builds, const OjbTheory *theory, double fault)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(OjbTally));
    Group group = {.alike = true};
    double gain = 0;

    for (unsigned i = 0; i < builds->len; i++) {
        const OjbSeen *seen = &g_array_index(builds, OjbSeen, i);

        if (fabs(ojb_theory_predict(theory, &seen->variant) - fault) > 0.01)
            continue;
        g_array_append_val(tallies, seen->tally);
        ojb_tally_add(&group.all, seen->tally);
        group.called_bad |= seen->verdict > 0;
        group.called_good |= seen->verdict < 0;
    }
    for (unsigned i = 0; i < tallies->len; i++) {
        const OjbTally own = g_array_index(tallies, OjbTally, i);
        const OjbTally rest = {group.all.passes - own.passes, group.all.failures - own.failures};

        group.alike &= ojb_tallies_contrast(own, rest) <= ODD_CONTRAST;
        gain += ojb_tally_log_likelihood(own) - CHANCE_GAIN;
    }
    group.alike &= gain - ojb_tally_log_likelihood(group.all) <= ODD_CONTRAST;
    return group;
}

OjbFit ojb_fit_theory(const GArray *builds, const OjbTheory *theory)
{
    const Group faulty = group_of(builds, theory, 1);
    const Group sound = group_of(builds, theory, 0);
    const bool rarer = (double)sound.all.failures * faulty.all.passes <
                       (double)faulty.all.failures * sound.all.passes;

    if (!faulty.alike || !sound.alike || faulty.called_good || sound.called_bad)
        return OJB_FIT_NONE;
    if (sound.all.failures == 0)
        return OJB_FIT_EXACT;
    return rarer && ojb_tallies_contrast(faulty.all, sound.all) > ODD_CONTRAST ? OJB_FIT_NOISY
                                                                               : OJB_FIT_NONE;
}

bool ojb_fit_stands_out(const GArray *builds, OjbSuspect suspect, const OjbSeen *seen)
{
    const bool holds = ojb_variant_holds(&seen->variant, suspect);
    const OjbTally all = group_of(builds, &(OjbTheory){suspect}, holds).all;
    const OjbTally rest = {all.passes - seen->tally.passes, all.failures - seen->tally.failures};

    if (seen->verdict != 0)
        return (seen->verdict > 0) != holds;
    return (!holds && seen->tally.failures > 0 && rest.failures == 0) ||
           ojb_tallies_contrast(seen->tally, rest) > ODD_CONTRAST / 2;
}

bool ojb_fit_is_plain(const GArray *builds, OjbSuspect suspect)
{
    return ojb_fit_theory(builds, &(OjbTheory){suspect}) == OJB_FIT_EXACT;
}
