#include "ojbisect/cli/output.h"

static void print_overview(void)
{
    ojb_print("Finds the commit that made a test fail, even if it fails only sometimes.\n\n"
              "Usage:\n"
              "  ojbisect GOOD..BAD -- make check              in any git checkout\n"
              "  ojbisect --openj9 GOOD..BAD --omr GOOD..BAD   with a recipe (ojbisect.yaml)\n"
              "  ojbisect --good 0.41.0 --bad 2024-05-07       between releases, dates or builds\n"
              "  ojbisect --report FILE|URL                    from an issue or a Jenkins log\n"
              "  ojbisect COMMAND [OPTION...]\n");
    for (const OjbCommandGroup *group = ojb_command_groups; group->task; group++) {
        ojb_print("\n%s:\n", group->task);
        for (const OjbCommand *const *command = group->commands; *command; command++) {
            if (!(*command)->hidden)
                ojb_print("  %-8s %s\n", (*command)->name, (*command)->summary);
        }
    }
    ojb_print("\n'ojbisect COMMAND --help' gives options and examples, and --version the version.\n"
              "New here? Try 'ojbisect demo', then 'ojbisect init' in your checkout.\n");
}

void ojb_print_help(const OjbCommand *command)
{
    if (!command) {
        print_overview();
        return;
    }
    ojb_print("ojbisect %s: %s\n\nUsage: ojbisect %s %s\n\nOptions:\n", command->name,
              command->summary, command->name, command->usage);
    if (command->takes_ranges)
        ojb_print("  %-24s %s\n", "--COMPONENT RANGE",
                  "GOOD..BAD, ..BAD, a compare URL, or one REV for all builds");

    g_autoptr(GPtrArray) options = ojb_command_options(command);
    for (unsigned i = 0; i < options->len; i++) {
        const OjbOption *option = options->pdata[i];
        g_autofree char *form = g_strjoin(" ", option->name, option->value, NULL);

        ojb_print("  --%-22s %s\n", form, option->help);
    }

    g_auto(GStrv) examples = g_strsplit(command->examples, "\n", -1);
    ojb_print("\nExamples:\n");
    for (char **line = examples; *line && **line; line++)
        ojb_print("  %s\n", *line);
}
