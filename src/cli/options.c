#include "ojbisect/cli/command.h"

const OjbOption ojb_common_options[] = {
    {"recipe", "FILE|PRESET", "default: the nearest ojbisect.yaml, else the preset openj9"},
    {"state", "DIR", "default: $OJBISECT_STATE, else the nearest .ojbisect, else a new one"},
    {"json", NULL, "print the result as one JSON document"},
    {"quiet", NULL, "print no progress"},
    {"help", NULL, "show this help"},
    {NULL},
};

const OjbOption ojb_test_options[] = {
    {"test", "CMD", "the test command, in place of a preset's whole test section", "test.run"},
    {"target", "NAME", "a test's name, as OJB_TARGET for the recipe's command", "test.target"},
    {"subtest", "NAME", "the one subtest of the target whose result counts", "test.subtest"},
    {"option", "OPT", "a JVM option for the VM under test; may be repeated", "test.options"},
    {"setting", "NAME", "use this setting and try no others; may be repeated", "test.use"},
    {"var", "NAME=VALUE", "set a var of the recipe; may be repeated", "vars"},
    {"env", "NAME=VALUE", "set a variable for the test; may be repeated", "test.env"},
    {"symptom", "JSON", "count only this failure, written as in the output of parse --json"},
    {"extra", "NAME=DIR", "an extra that the product lacks, such as test_image", "test.extras"},
    {"fail-on", "REGEX", "count a failure only if its output matches this", "test.fail_on"},
    {"jobs", "N", "how many tests to run at once", "test.jobs"},
    {"confidence", "P", "how sure an answer must be (default 0.99)", "search.confidence"},
    {"rate", "K/N", "the failure rate seen elsewhere, as a hint", "search.rate"},
    {"budget", "TIME", "stop after this long, such as 8h", "search.budget"},
    {NULL},
};

const OjbOption ojb_hunt_options[] = {
    {"good", "END", "the good end of all components: a date, a release, a JDK update or a build"},
    {"bad", "END", "the bad end, in the same forms"},
    {"skip", "REV|A..B", "commits not to test; may be repeated, and may start with COMPONENT="},
    {"path", "PATH", "suspect only commits that touch PATH; repeated and prefixed like --skip"},
    {"report", "FILE|URL|-", "take ranges, test, symptom and rate from a failure report"},
    {"good-report", "FILE|URL", "a log or banner of the last good build"},
    {"bad-report", "FILE|URL", "a log or banner of the first bad build"},
    {"build", "CMD", "the build command", "build.run"},
    {"runs", "N", "give every candidate this many runs", "search.runs"},
    {"pass-threshold", "F", "with --runs: the share that must pass", "search.pass_threshold"},
    {"until", "STAGE", "stop after commit, confirm, inside, partner, revert or handoff"},
    {"find-fix", NULL, "ranges read FAILING..PASSING; find the first passing commit"},
    {NULL},
};

GPtrArray *ojb_command_options(const OjbCommand *command)
{
    GPtrArray *options = g_ptr_array_new();

    for (size_t i = 0; i <= G_N_ELEMENTS(command->options); i++) {
        const OjbOption *option =
            i < G_N_ELEMENTS(command->options) ? command->options[i] : ojb_common_options;

        for (; option && option->name; option++)
            g_ptr_array_add(options, (void *)option);
    }
    return options;
}
