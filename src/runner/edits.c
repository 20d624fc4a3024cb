#include "ojbisect/runner/edits.h"

#include "internal.h"

#include "ojbisect/builds/key.h"

static bool differs(const char *before, const char *now)
{
    return before && now && strcmp(before, now) != 0;
}

OjbReach ojb_edits_reach(const OjbSession *session)
{
    /* An input that cannot be read is reported by the next build. */
    g_autofree char *build = ojb_key_of_recipe(session->recipe, NULL);
    g_autofree char *test = ojb_key_of_test(session->recipe);
    OjbReach reach = 0;

    if (differs(session->result->inputs, build))
        reach |= OJB_REACH_OUR_BUILDS | OJB_REACH_BROKEN_BUILDS;
    if (differs(session->result->test_inputs, test))
        reach |= OJB_REACH_ALL_RUNS;
    return reach;
}

const char *ojb_edits_phrase(OjbReach reach)
{
    if (!(reach & OJB_REACH_OUR_BUILDS))
        return "the test's scripts";
    return reach & OJB_REACH_ALL_RUNS ? "the test's scripts and the build's inputs"
                                      : "the build's scripts, patches, variables or compilers";
}

void ojb_edits_accept(OjbSession *session)
{
    g_autofree char *build = ojb_key_of_recipe(session->recipe, NULL);
    g_autofree char *test = ojb_key_of_test(session->recipe);

    if (build)
        ojb_member_set_text(&session->result->inputs, build);
    ojb_member_set_text(&session->result->test_inputs, test);
}

bool ojb_edits_heed(OjbRunner *runner, GError **error)
{
    g_autofree char *now = ojb_key_of_recipe(runner->recipe, error);

    if (!now)
        return false;
    if (differs(runner->recipe_key, now)) {
        ojb_runner_warn(runner,
                        "%s changed during the hunt, so the confirming builds were made again",
                        ojb_edits_phrase(OJB_REACH_OUR_BUILDS));
        ojb_member_set_text(&runner->session->result->inputs, now);
    }
    ojb_member_set_text(&runner->recipe_key, now);
    return true;
}
