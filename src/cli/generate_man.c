#include "generate.h"

static const char opening[] =
    ".TH OJBISECT 1 \"\" \"ojbisect " OJB_VERSION "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\n"
    "ojbisect \\- find the commit that made a test fail, even if it fails only sometimes\n"
    ".SH SYNOPSIS\n"
    ".B ojbisect\n\\fIGOOD\\fR..\\fIBAD\\fR \\-\\- \\fITEST\\fR...\n.br\n"
    ".B ojbisect\n\\-\\-\\fICOMPONENT GOOD\\fR..\\fIBAD\\fR ...\n.br\n"
    ".B ojbisect\n\\-\\-good \\fIEND\\fR \\-\\-bad \\fIEND\\fR\n.br\n"
    ".B ojbisect\n\\-\\-report \\fIFILE\\fR|\\fIURL\\fR\n.br\n"
    ".B ojbisect\n\\fICOMMAND\\fR [\\fIOPTION\\fR...]\n.br\n"
    ".B ojbisect\n\\-\\-version\n"
    ".SH DESCRIPTION\n"
    "A recipe names the repositories of a project, its components, and says how to build and\n"
    "test it. Given a good and a bad commit of one or more components, ojbisect builds\n"
    "candidates between them, runs the test as often as the evidence needs, and names the\n"
    "culprit. Every build and run is recorded, so a hunt that was stopped can be resumed.\n"
    ".PP\n"
    "In a git checkout no recipe is needed: the words after two dashes are the test, as for\n"
    "\\fBgit bisect run\\fR.\n"
    ".PP\n"
    "Without a command, \\fBrun\\fR is meant. Results go to standard output, and progress to\n"
    "standard error.\n"
    ".SH OPTIONS\n"
    "Every command takes these.\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nan answer, or a command that did its job\n"
    ".TP\n1\na hunt that ended without a single answer\n"
    ".TP\n2\na mistake in the arguments, recipe or input\n"
    ".TP\n3\nthe machine or a service failed\n"
    ".TP\n128+N\nstopped by signal N; \\fBresume\\fR goes on\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B OJBISECT_STATE\nthe state folder\n"
    ".TP\n.BR GITHUB_TOKEN \", \" GITHUB_API_URL\nfor reading issues and posting comments\n"
    ".TP\n.BR JENKINS_USER \", \" JENKINS_TOKEN \", \" JENKINS_URL\nfor Jenkins\n"
    ".TP\n.BR ARTIFACTORY_URL \", \" ARTIFACTORY_USER \", \" ARTIFACTORY_TOKEN\n"
    "for the server that holds a Jenkins build's files\n"
    ".TP\n.BR SSL_CERT_FILE \", \" CURL_CA_BUNDLE\nthe PEM file of a private certificate "
    "authority\n"
    ".TP\n.B NO_COLOR\nif not empty, turns colour off\n"
    ".SH FILES\n"
    ".TP\n.I " OJB_RECIPE_FILE "\nthe recipe, looked for here and in each folder above\n"
    ".TP\n.I .ojbisect\nthe state folder, found in the same way: sessions, logs, clones, builds\n"
    ".SH SEE ALSO\n"
    ".BR git\\-bisect (1),\n"
    "and the manual and examples in \\fIshare/doc/ojbisect\\fR of the installation.\n";

/* A line of text that roff reads as nothing but text. */
static void add_line(GString *page, const char *before, const char *text, const char *after)
{
    g_autoptr(GString) line = g_string_new(text);

    g_string_replace(line, "\\", "\\e", 0);
    g_string_replace(line, "-", "\\-", 0);
    g_string_replace(line, "'", "\\(aq", 0);
    g_string_append_printf(page, "%s\\&%s%s\n", before, line->str, after);
}

static void add_options(GString *page, const OjbOption *options)
{
    for (const OjbOption *option = options; option && option->name; option++) {
        g_autofree char *form = g_strjoin(" ", option->name, option->value, NULL);

        add_line(page, ".TP\n\\fB\\-\\-", form, "\\fR");
        add_line(page, "", option->help, "");
    }
}

static void add_command(GString *page, const OjbCommand *command)
{
    g_autofree char *usage = g_strjoin(" ", "ojbisect", command->name, command->usage, NULL);
    g_auto(GStrv) examples = g_strsplit(command->examples, "\n", -1);

    add_line(page, ".SS ", command->name, "");
    add_line(page, "\\fB", usage, "\\fR");
    add_line(page, ".br\n", command->summary, "");
    for (size_t i = 0; i < G_N_ELEMENTS(command->options); i++)
        add_options(page, command->options[i]);
    g_string_append(page, ".PP\nExamples:\n.RS\n.EX\n");
    for (char **line = examples; *line && **line; line++)
        add_line(page, "", *line, "");
    g_string_append(page, ".EE\n.RE\n");
}

char *ojb_generate_man(void)
{
    g_autoptr(GPtrArray) commands = ojb_commands();
    GString *page = g_string_new(opening);

    add_options(page, ojb_common_options);
    g_string_append(page, ".SH COMMANDS\n");
    for (unsigned i = 0; i < commands->len; i++) {
        const OjbCommand *command = commands->pdata[i];

        if (!command->hidden)
            add_command(page, command);
    }
    g_string_append(page, closing);
    return g_string_free(page, FALSE);
}
