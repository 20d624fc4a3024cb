#include "internal.h"

/* The search goes back and forth between a few candidates, which should not be evicted. */
#define PRODUCTS_HELD 3

void ojb_site_free(OjbSite *site)
{
    ojb_subject_clear(&site->subject);
    ojb_product_free(site->product);
    g_free(site->name);
    g_free(site->candidate);
    g_free(site->label);
    g_free(site->key);
    g_free(site);
}

static char *make_label(const OjbSubject *subject)
{
    if (subject->variant)
        return g_strdup(subject->variant);
    return subject->candidate ? ojb_candidate_label(subject->candidate)
                              : g_strdup(subject->product);
}

OjbSite *ojb_site_get(OjbLoop *loop, const OjbPoint *point, GError **error)
{
    const OjbQuestion *question = loop->question;
    g_autofree char *name = ojb_point_text(point);
    OjbSite *site = g_hash_table_lookup(loop->sites, name);

    if (site)
        return site;
    site = g_new0(OjbSite, 1);
    site->point = *point;
    site->name = g_steal_pointer(&name);
    site->vital = question->vital && ojb_point_equal(point, question->vital);
    /* Whatever stopped the vital point may have been mended since. */
    site->streak =
        site->vital ? 0 : GPOINTER_TO_UINT(g_hash_table_lookup(loop->streaks, site->name));
    if (!question->describe(question->data, point, &site->subject, error) ||
        (!site->subject.product &&
         !(site->key = ojb_probe_key(loop->probe, &site->subject, error)))) {
        ojb_site_free(site);
        return NULL;
    }
    site->candidate = site->subject.candidate ? ojb_candidate_text(site->subject.candidate) : NULL;
    site->label = make_label(&site->subject);
    g_hash_table_insert(loop->sites, site->name, site);
    return site;
}

static bool is_busy(const OjbLoop *loop, const OjbSite *site)
{
    for (unsigned i = 0; i < loop->tasks->len; i++) {
        if (((const OjbTask *)loop->tasks->pdata[i])->site == site)
            return true;
    }
    return false;
}

void ojb_site_hold(OjbLoop *loop, OjbSite *site, OjbProduct *product)
{
    GPtrArray *holding = loop->holding;

    /* One that was built and has not run yet is about to. */
    while (holding->len >= PRODUCTS_HELD) {
        OjbSite *oldest = NULL;

        for (unsigned i = 0; i < holding->len; i++) {
            OjbSite *held = holding->pdata[i];

            if (held->used > 0 && !is_busy(loop, held) && (!oldest || held->used < oldest->used))
                oldest = held;
        }
        if (!oldest)
            break;
        g_clear_pointer(&oldest->product, ojb_product_free);
        g_ptr_array_remove(holding, oldest);
    }
    if (!site->product)
        g_ptr_array_add(holding, site);
    ojb_product_free(site->product);
    site->product = product;
    site->used = 0;
    site->missed = false;
}

bool ojb_site_acquire(OjbLoop *loop, OjbSite *site, bool *at_hand, GError **error)
{
    OjbProduct *product = NULL;

    if (!site->product && !ojb_probe_product(loop->probe, &site->subject, &product, error))
        return false;
    if (product)
        ojb_site_hold(loop, site, product);
    *at_hand = site->product || site->subject.product;
    return true;
}
