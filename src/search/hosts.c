/*
 * Some failures show on some machines only. Once one host has failed, each host that has not may
 * be blind, and its passes count only as far as it is not.
 */

#include "internal.h"

#define BLIND_PRIOR 0.1
#define BLIND_ENOUGH 0.9
/* Failures that a host's passes must stand for before it is asked to prove that it can fail. */
#define PROOF_FAILURES 2.0
/* Failures missed by blind hosts for each one seen. */
#define HOPELESS_RATIO 40.0

void ojb_host_free(OjbHost *host)
{
    g_free(host->name);
    g_array_unref(host->passes);
    g_free(host);
}

OjbHost *ojb_host_copy(const OjbHost *host)
{
    OjbHost *copy = g_memdup2(host, sizeof *host);

    copy->name = g_strdup(host->name);
    copy->passes = g_array_copy(host->passes);
    return copy;
}

static OjbHost *host_named(OjbSearch *search, const char *name)
{
    for (unsigned i = 0; i < search->hosts->len; i++) {
        if (g_strcmp0(((OjbHost *)search->hosts->pdata[i])->name, name) == 0)
            return search->hosts->pdata[i];
    }
    OjbHost *host = g_new0(OjbHost, 1);
    host->name = g_strdup(name);
    host->passes = g_array_new(FALSE, TRUE, sizeof(unsigned));
    g_ptr_array_add(search->hosts, host);
    return host;
}

void ojb_hosts_add(OjbSearch *search, const char *name, unsigned mark, OjbTally tally)
{
    if (!name || !*name)
        return;
    OjbHost *host = host_named(search, name);

    if (host->passes->len <= mark)
        g_array_set_size(host->passes, mark + 1);
    g_array_index(host->passes, unsigned, mark) += tally.passes;
    host->failures += tally.failures;
}

static bool some_host_failed(const OjbSearch *search)
{
    for (unsigned i = 0; i < search->hosts->len; i++) {
        if (((const OjbHost *)search->hosts->pdata[i])->failures > 0)
            return true;
    }
    return false;
}

/* The host's passes on the points that are bad, or good, if the cell holds the culprit. */
static unsigned passes_on(const OjbSearch *search, const OjbHost *host, const OjbCell *cell,
                          bool bad)
{
    unsigned passes = 0;

    for (unsigned i = 0; i < host->passes->len; i++) {
        const OjbPoint *point = &ojb_mark_at(search, i)->point;

        if (ojb_cell_is_in(cell, point) == bad &&
            !ojb_partner_may_lack(search->layout, cell, point))
            passes += g_array_index(host->passes, unsigned, i);
    }
    return passes;
}

/* The chance of so many passes at that rate, on a host that may be blind. */
static double chance_of(const OjbGrid *grid, unsigned rate, unsigned passes)
{
    return BLIND_PRIOR + (1 - BLIND_PRIOR) * exp(MAX(passes * grid->log_pass[rate], -40));
}

void ojb_hosts_discount(const OjbSearch *search, const OjbCell *cell, double *log_likelihood)
{
    const OjbGrid *grid = &search->layout->grid;

    if (!some_host_failed(search))
        return;
    for (unsigned h = 0; h < search->hosts->len; h++) {
        const OjbHost *host = search->hosts->pdata[h];
        const unsigned passes = host->failures ? 0 : passes_on(search, host, cell, true);

        for (unsigned i = 0; passes > 0 && i < OJB_NEVER; i++)
            log_likelihood[i] += log(chance_of(grid, i, passes)) - passes * grid->log_pass[i];
    }
}

void ojb_hosts_judge(OjbSearch *search)
{
    const OjbBelief *belief = &search->belief;
    const bool comparable = some_host_failed(search);

    for (unsigned h = 0; h < search->hosts->len; h++) {
        OjbHost *host = search->hosts->pdata[h];

        host->blindness = 0;
        for (unsigned s = 0; comparable && !host->failures && s < belief->cells->len; s++) {
            const OjbCell *cell = ojb_cell_at(belief, s);

            if (cell->mass < 1e-4)
                continue;
            const unsigned passes = passes_on(search, host, cell, true);
            for (unsigned i = 0; i < OJB_NEVER; i++)
                host->blindness += cell->mass * cell->bad[i] * BLIND_PRIOR /
                                   chance_of(&search->layout->grid, i, passes);
        }
    }
}

OjbTally ojb_hosts_tally(const OjbSearch *search, const OjbMark *mark)
{
    OjbTally tally = mark->tally;

    for (unsigned h = 0; h < search->hosts->len; h++) {
        const OjbHost *host = search->hosts->pdata[h];

        for (unsigned i = 0; host->blindness > 0.5 && i < host->passes->len; i++) {
            if (ojb_layout_same(search->layout, &ojb_mark_at(search, i)->point, &mark->point))
                tally.passes -= g_array_index(host->passes, unsigned, i);
        }
    }
    return tally;
}

bool ojb_hosts_need_proof(OjbSearch *search)
{
    const OjbBelief *belief = ojb_belief(search);
    const OjbCell *cell = ojb_cell_at(belief, belief->leader_cell);

    for (unsigned h = 0; h < search->hosts->len; h++) {
        const OjbHost *host = search->hosts->pdata[h];

        if (host->blindness == 0 || host->blindness >= BLIND_ENOUGH)
            continue;
        const unsigned good = passes_on(search, host, cell, false);
        const unsigned bad = passes_on(search, host, cell, true);
        /* The host may be gone, so the failures of the others end the attempt. */
        if ((good - 2.0 * bad) * belief->rate > PROOF_FAILURES + 0.3 * ojb_search_failures(search))
            return true;
    }
    return false;
}

bool ojb_hosts_are_hopeless(OjbSearch *search)
{
    const OjbBelief *belief = ojb_belief(search);
    double wasted = 0;

    for (unsigned h = 0; h < search->hosts->len; h++) {
        const OjbHost *host = search->hosts->pdata[h];

        for (unsigned i = 0; host->blindness >= BLIND_ENOUGH && i < host->passes->len; i++)
            wasted += g_array_index(host->passes, unsigned, i) * belief->rate;
    }
    return wasted > 0 && wasted > HOPELESS_RATIO * (ojb_search_failures(search) + 5);
}

GStrv ojb_search_blind_hosts(OjbSearch *search)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    ojb_belief(search);
    for (unsigned h = 0; h < search->hosts->len; h++) {
        const OjbHost *host = search->hosts->pdata[h];

        if (host->blindness >= BLIND_ENOUGH)
            g_strv_builder_add(names, host->name);
    }
    return g_strv_builder_end(names);
}
