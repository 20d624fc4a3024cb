#include "suite.h"

#include "ojbisect/result/result.h"

#include <math.h>

static char first_sha[] = "1111111111111111111111111111111111111111";
static char second_sha[] = "2222222222222222222222222222222222222222";
static char subject[] = "Speed up";
static char component[] = "vm";
static const OjbStep first = {.commit = first_sha, .subject = subject};
static const OjbStep second = {.commit = second_sha, .subject = subject};
static const OjbCommitChain chain = {.component = component};

static const struct {
    OjbStatus search;
    bool unsettled;
    bool out_of_budget;
    OjbStatus status;
} statuses[] = {
    {OJB_STATUS_RUNNING, false, false, OJB_STATUS_RUNNING},
    {OJB_STATUS_RUNNING, false, true, OJB_STATUS_OUT_OF_BUDGET},
    {OJB_STATUS_FOUND, false, false, OJB_STATUS_FOUND},
    {OJB_STATUS_FOUND, false, true, OJB_STATUS_FOUND},
    {OJB_STATUS_FOUND, true, false, OJB_STATUS_RUNNING},
    {OJB_STATUS_FOUND, true, true, OJB_STATUS_OUT_OF_BUDGET},
    {OJB_STATUS_AMBIGUOUS, true, true, OJB_STATUS_AMBIGUOUS},
    {OJB_STATUS_NOT_IN_RANGE, false, false, OJB_STATUS_NOT_IN_RANGE},
};

static OjbResult *found(void)
{
    OjbResult *result = ojb_struct_new(&ojb_result_type);

    ojb_result_set_search(result, OJB_STATUS_FOUND);
    OjbCulprit *culprit = ojb_result_take_culprit(result, 0, &chain, &first, 0.99);
    culprit->revert = OJB_REVERT_FIXES;
    culprit->notes[OJB_STAGE_REVERT] = g_strdup("It passes.");
    result->handoff = ojb_struct_new(&ojb_handoff_result_type);
    result->narrow = ojb_struct_new(&ojb_narrow_result_type);
    return result;
}

START_TEST(the_status_follows_from_the_search)
{
    g_autoptr(OjbResult) result = ojb_struct_new(&ojb_result_type);
    const OjbStatus status = statuses[_i].status;

    result->search = statuses[_i].search;
    result->unsettled = statuses[_i].unsettled;
    result->out_of_budget = statuses[_i].out_of_budget;
    ck_assert_int_eq(ojb_result_status(result), status);
    ck_assert_int_eq(ojb_result_has_ended(result),
                     status != OJB_STATUS_RUNNING && status != OJB_STATUS_OUT_OF_BUDGET);
}

START_TEST(an_overruled_hunt_names_nobody)
{
    g_autoptr(OjbResult) result = found();

    ck_assert_str_eq(ojb_result_culprit(result)->named.commit, first_sha);
    ojb_result_overrule(result, OJB_STATUS_INCONCLUSIVE, "A clean build passes.");
    ck_assert_int_eq(ojb_result_status(result), OJB_STATUS_INCONCLUSIVE);
    ck_assert_ptr_null(ojb_result_culprit(result));
}

START_TEST(later_stages_stand_while_the_culprit_does)
{
    g_autoptr(OjbResult) result = found();
    const OjbCulprit *culprit = ojb_result_take_culprit(result, 0, &chain, &first, 0.99);

    ck_assert(ojb_result_stage_has_ended(result, culprit, OJB_STAGE_REVERT));
    ck_assert(ojb_result_stage_has_ended(result, culprit, OJB_STAGE_HANDOFF));
    ck_assert(!ojb_result_stage_has_ended(result, culprit, OJB_STAGE_INSIDE));
    result->handoff->unfinished = true;
    ck_assert(!ojb_result_stage_has_ended(result, culprit, OJB_STAGE_HANDOFF));
}

START_TEST(another_culprit_or_confidence_starts_the_later_stages_again)
{
    g_autoptr(OjbResult) result = found();

    ojb_result_take_culprit(result, 1, &chain, &second, 0.99);
    const OjbCulprit *culprit =
        ojb_result_take_culprit(result, 0, &chain, _i ? &first : &second, _i ? 0.999 : 0.99);
    ck_assert_uint_eq(result->culprits->len, 1);
    ck_assert_int_eq(culprit->revert, OJB_REVERT_UNKNOWN);
    ck_assert(!ojb_result_stage_has_ended(result, culprit, OJB_STAGE_REVERT));
    ck_assert(!result->handoff && !result->narrow);
}

START_TEST(a_second_culprit_leaves_the_first_alone)
{
    g_autoptr(OjbResult) result = found();

    ojb_result_take_culprit(result, 1, &chain, &second, 0.99);
    ck_assert_uint_eq(result->culprits->len, 2);
    ojb_result_forget_culprits(result, 1);
    ck_assert_int_eq(ojb_result_culprit(result)->revert, OJB_REVERT_FIXES);
    ck_assert(result->handoff && result->narrow);
}

START_TEST(the_stored_form_keeps_all_and_follows_the_folder)
{
    g_autoptr(OjbResult) result = found();

    result->narrow->diff = g_strdup("/old/sessions/1/logs.diff");
    result->narrow->bad_log = g_strdup("/older/bad.log");
    result->narrow->opt_index = 0;
    result->narrow->faded = OJB_NO;
    ck_assert(ojb_result_warn(result, "odd \xff"));
    g_autoptr(json_t) stored = ojb_struct_store(&ojb_result_type, result, "/old");
    g_autoptr(OjbResult) read = ojb_struct_load(&ojb_result_type, stored, "/new");

    ck_assert_str_eq(read->narrow->diff, "/new/sessions/1/logs.diff");
    ck_assert_str_eq(read->narrow->bad_log, "/older/bad.log");
    ck_assert(read->narrow->opt_index == 0 && read->narrow->opt_sub_index == -1);
    ck_assert(read->narrow->faded == OJB_NO && read->narrow->needs_aot == OJB_UNKNOWN);
    ck_assert(isnan(read->narrow->confidence) && !read->narrow->methods);
    ck_assert_str_eq(ojb_result_culprit(read)->notes[OJB_STAGE_REVERT], "It passes.");
    ck_assert(!ojb_result_warn(read, "odd \xff"));
}

START_TEST(the_printed_form_has_nothing_internal)
{
    g_autoptr(OjbResult) result = found();
    g_autoptr(json_t) printed = ojb_struct_print(&ojb_culprit_type, ojb_result_culprit(result));

    ck_assert_str_eq(ojb_json_get_text(printed, "revert"), "fixes");
    ck_assert(json_is_null(json_object_get(printed, "needs")));
    ck_assert(json_is_null(json_object_get(printed, "pull_request")));
    ck_assert(!json_object_get(printed, "asked") && !json_object_get(printed, "revert_note"));
}

void ojb_test_add(TCase *tests)
{
    tcase_add_loop_test(tests, the_status_follows_from_the_search, 0, G_N_ELEMENTS(statuses));
    tcase_add_test(tests, an_overruled_hunt_names_nobody);
    tcase_add_test(tests, later_stages_stand_while_the_culprit_does);
    tcase_add_loop_test(tests, another_culprit_or_confidence_starts_the_later_stages_again, 0, 2);
    tcase_add_test(tests, a_second_culprit_leaves_the_first_alone);
    tcase_add_test(tests, the_stored_form_keeps_all_and_follows_the_folder);
    tcase_add_test(tests, the_printed_form_has_nothing_internal);
}
