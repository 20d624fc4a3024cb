/* A hunt as it is stored. */

#include "ojbisect/hunt/hunt.h"

#include "ojbisect/base/text.h"

const char *const ojb_stage_names[] = {"commit", "inside", "partner", "revert", "handoff", NULL};

static char *title_of(const OjbRecipe *recipe, const OjbTimeline *timeline)
{
    GString *title = g_string_new(recipe->test.target);

    if (title->len > 0)
        g_string_append(title, ": ");
    for (unsigned i = 0; i < timeline->n_chains; i++) {
        const OjbCommitChain *chain = &timeline->chains[i];
        const char *end = ojb_chain_head(chain, chain->length);

        g_string_append_printf(title, "%s%s %.10s..%.10s", i ? ", " : "", chain->component,
                               timeline->find_fix ? end : chain->start,
                               timeline->find_fix ? chain->start : end);
    }
    return g_string_free(title, FALSE);
}

OjbSession *ojb_hunt_create(OjbStore *store, const OjbRecipe *recipe, const OjbTimeline *timeline,
                            const OjbSymptom *symptom, OjbStage until, GError **error)
{
    g_autofree char *title = title_of(recipe, timeline);
    g_autoptr(json_t) request =
        json_pack("{so so? ss}", "timeline", ojb_timeline_to_json(timeline), "symptom",
                  symptom ? ojb_symptom_to_json(symptom) : NULL, "until", ojb_stage_names[until]);

    return ojb_session_create(store, OJB_SESSION_HUNT, title, recipe, request, error);
}

void ojb_hunt_set_until(OjbSession *session, OjbStage until)
{
    json_object_set_new(session->request, "until", json_string(ojb_stage_names[until]));
}

OjbHunt *ojb_hunt_open(OjbSession *session, GError **error)
{
    const json_t *request = session->request;
    const int until = ojb_text_index(ojb_json_get_text(request, "until"), ojb_stage_names);

    if (session->kind != OJB_SESSION_HUNT) {
        ojb_fail_usage(error, "session %u is no hunt over commits: '%s' started it", session->id,
                       ojb_session_kind_names[session->kind]);
        return NULL;
    }
    OjbTimeline *timeline = ojb_timeline_from_json(json_object_get(request, "timeline"), error);
    if (!timeline)
        return NULL;
    OjbHunt *hunt = g_new(OjbHunt, 1);
    *hunt = (OjbHunt){session, timeline, ojb_symptom_from_json(json_object_get(request, "symptom")),
                      until < 0 ? OJB_STAGE_HANDOFF : (OjbStage)until};
    return hunt;
}

void ojb_hunt_free(OjbHunt *hunt)
{
    if (!hunt)
        return;
    ojb_timeline_free(hunt->timeline);
    g_clear_pointer(&hunt->symptom, ojb_symptom_free);
    g_free(hunt);
}

bool ojb_hunt_has_finished(const json_t *findings, OjbStage stage)
{
    const json_t *finding = json_object_get(findings, ojb_stage_names[stage]);

    return finding && !json_is_true(json_object_get(finding, "unfinished"));
}
