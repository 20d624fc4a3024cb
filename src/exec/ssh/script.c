#include "script.h"

#include "connection.h"
#include "product.h"

#include "ojbisect/base/text.h"

#include <math.h>

static GStrv with_assignment(GStrv env, const char *assignment)
{
    g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);

    return g_environ_setenv(env, sides[0], sides[1], TRUE);
}

/* The variables to add to those of the login there. Nothing of our own environment is sent. */
static GStrv job_variables(const OjbRemoteJob *remote)
{
    const OjbJob *job = remote->job;
    GStrv env = g_new0(char *, 1);

    for (char **assignment = job->env; assignment && *assignment; assignment++) {
        g_autofree char *translated = ojb_remote_translate(remote, *assignment);

        env = with_assignment(env, translated);
    }
    /* The recipe's folder is not sent, but the inputs within it keep their places. */
    const char *recipe_dir = g_environ_getenv(job->env, "OJB_RECIPE_DIR");
    if (recipe_dir) {
        g_autofree char *name = ojb_remote_name(remote, recipe_dir);
        g_autofree char *path = g_build_filename(remote->root, name, NULL);

        env = g_environ_setenv(env, "OJB_RECIPE_DIR", path, TRUE);
    }
    g_autofree char *link = ojb_remote_link(remote);
    if (link)
        env = g_environ_setenv(env, "OJB_FILES", link, TRUE);
    for (unsigned i = 0; i < job->services->len; i++) {
        const OjbService *service = job->services->pdata[i];
        g_autofree char *port = g_strdup_printf("%u", remote->ports[i]);
        g_autofree char *assignment = ojb_text_variable("OJB_PORT_", service->name, port);

        env = with_assignment(env, assignment);
    }
    for (char **assignment = job->late_env; assignment && *assignment; assignment++) {
        g_autofree char *translated = ojb_remote_translate(remote, *assignment);
        g_autofree char *expanded = ojb_job_expand(translated, env);

        env = with_assignment(env, expanded);
    }
    return env;
}

static void add_path(const OjbRemoteJob *remote, GString *script, const char *path)
{
    g_autofree char *translated = ojb_remote_translate(remote, path);

    ojb_ssh_script_add_word(script, translated);
}

static void define_enter(const OjbRemoteJob *remote, GString *script)
{
    g_auto(GStrv) env = job_variables(remote);

    g_string_append(script, "enter() {\ncd");
    add_path(remote, script, remote->job->cwd);
    g_string_append(script, " || exit 127\n");
    for (char **assignment = env; *assignment; assignment++) {
        g_string_append(script, "export");
        ojb_ssh_script_add_word(script, *assignment);
        g_string_append_c(script, '\n');
    }
    if (remote->job->is_build)
        g_string_append(script, "OJB_JOBS=$(processors)\n");
    g_string_append(script, "}\n");
}

/* A workspace whose build was cut short may hold half a file, so it loses its stamp. */
static void define_clearing_up(const OjbRemoteJob *remote, GString *script)
{
    g_autofree char *link = ojb_remote_link(remote);

    g_string_append(script, "spoil() {\n");
    if (remote->job->is_build) {
        g_autofree char *stamp = ojb_remote_stamp(remote, remote->job->cwd);
        g_autofree char *file = g_build_filename(remote->root, stamp, NULL);

        g_string_append(script, "remove");
        ojb_ssh_script_add_word(script, file);
    }
    g_string_append(script, "\n:\n}\nabandon() {\nremove");
    add_path(remote, script, remote->job->dir);
    g_string_append_printf(script, " %s\n}\n", link ? link : "");
}

char *ojb_ssh_service_script(const OjbRemoteJob *remote, unsigned index)
{
    const OjbService *service = remote->job->services->pdata[index];
    GString *script = ojb_ssh_script_new();

    define_enter(remote, script);
    g_string_append(script, "spoil() { :; }\nabandon() { :; }\n");
    g_string_append_printf(script, "{\nbegin %s-%u\n", remote->mark, index);
    if (service->ready_port)
        g_string_append_printf(script, "watch await_port %u\n", remote->ports[index]);
    g_string_append(script, "serve");
    ojb_ssh_script_add_word(script, service->run);
    return g_string_free(g_string_append(script, "\nfinish $?\n}\n"), FALSE);
}

char *ojb_ssh_commands_script(const OjbRemoteJob *remote)
{
    const OjbJob *job = remote->job;
    GString *script = ojb_ssh_script_new();

    define_enter(remote, script);
    define_clearing_up(remote, script);
    g_string_append_printf(script, "{\nbegin %s-commands\n", remote->mark);
    /* POSIX's sleep takes whole seconds. */
    if (job->timeout > 0)
        g_string_append_printf(script, "watch await_timeout %.0f\n", ceil(job->timeout));
    if (job->placement.load)
        g_string_append(script, "make_load\n");
    g_string_append(script, "run");
    for (char **command = job->commands; *command; command++)
        add_path(remote, script, *command);
    g_string_append(script, "\nstatus=$?\n");
    ojb_ssh_add_product_check(remote, script);
    return g_string_free(g_string_append(script, "finish $status\n}\n"), FALSE);
}
