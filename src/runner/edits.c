#include "ojbisect/runner/edits.h"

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
