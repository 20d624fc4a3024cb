#include "suite.h"

#include "../../../src/exec/slurm/queue.h"
#include "../../../src/exec/slurm/refusal.h"

#include <sys/stat.h>

START_TEST(a_refusal_is_told_from_an_outage)
{
    static const struct {
        const char *complaint;
        bool refusal;
    } cases[] = {
        {"Invalid partition name specified", true},
        {"Access/permission denied", true},
        {"No partition specified or system default partition", true},
        {"User's group not permitted to use this partition", true},
        {"Requested time limit is invalid (missing or exceeds some limit)", true},
        {"QOSMaxWallDurationPerJobLimit\nJob violates accounting/QOS policy", true},
        {"QOSMaxSubmitJobPerUserLimit\nJob violates accounting/QOS policy", false},
        {"Invalid authentication credential", false},
        {"Unable to contact slurm controller (connect failure)", false},
        {"Rate limit exceeded, please retry later", false},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        ck_assert_msg(ojb_slurm_refuses_settings(cases[i].complaint) == cases[i].refusal, "%s",
                      cases[i].complaint);
}
END_TEST

START_TEST(only_limits_on_the_request_itself_never_lift)
{
    const char *const *never = OJB_ARGV(
        "QOSMaxWallDurationPerJobLimit", "AssocMaxWallDurationPerJobLimit", "QOSMaxCpuPerJobLimit",
        "QOSMaxMemoryPerJob", "PartitionConfig", "PartitionNodeLimit", "QOSNotAllowed",
        "AccountNotAllowed", "BadConstraints", "QOSMinCpuNotSatisfied", "AssocMaxMemPerNode");
    const char *const *later = OJB_ARGV("Priority", "Resources", "QOSMaxJobsPerUserLimit",
                                        "AssocMaxJobsLimit", "QOSGrpCpuLimit", "PartitionDown");

    for (; *never; never++)
        ck_assert_msg(ojb_slurm_never_starts(*never), "%s", *never);
    for (; *later; later++)
        ck_assert_msg(!ojb_slurm_never_starts(*later), "%s", *later);
}
END_TEST

START_TEST(a_job_is_looked_for_on_the_cluster_that_it_was_sent_to)
{
    const char *const *ways[] = {OJB_ARGV("-M", "far"), OJB_ARGV("-Mfar"),
                                 OJB_ARGV("--clusters=far"), NULL};
    const OjbExecutorRecipe where = {.options = (char **)ways[_i]};

    /* Given a cluster, squeue heads its rows with that cluster's name. */
    ojb_test_write("squeue", "#!/bin/sh\ncase $* in *--clusters=far) "
                             "echo 'CLUSTER: far'; echo 'ours|7|RUNNING|n1|None';; esac\n");
    ck_assert_int_eq(chmod("squeue", 0755), 0);
    g_setenv("PATH", ".", TRUE);
    g_setenv("SBATCH_CLUSTERS", ways[_i] ? "overruled" : "far", TRUE);

    g_auto(OjbSlurmNews) news = ojb_slurm_news(&where, ".", "ours", 0, 0);
    ck_assert_int_eq(news.phase, OJB_SLURM_ACTIVE);
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, a_refusal_is_told_from_an_outage);
    tcase_add_test(tests, only_limits_on_the_request_itself_never_lift);
    tcase_add_loop_test(tests, a_job_is_looked_for_on_the_cluster_that_it_was_sent_to, 0, 4);
}
