#include "ojbisect/exec/job.h"

#include "ojbisect/base/files.h"

#include <unistd.h>

#define DELAY_FILE "delay"

static void free_service(void *data)
{
    OjbService *service = data;

    g_free(service->name);
    g_free(service->run);
    g_free(service->ready_output);
    g_free(service);
}

OjbJob *ojb_job_new(const char *dir)
{
    OjbJob *job = g_new0(OjbJob, 1);

    job->dir = g_strdup(dir);
    job->services = g_ptr_array_new_with_free_func(free_service);
    job->repeats = 1;
    return job;
}

void ojb_job_free(OjbJob *job)
{
    if (!job)
        return;
    g_free(job->dir);
    g_free(job->state);
    g_free(job->cwd);
    g_strfreev(job->products);
    g_strfreev(job->commands);
    g_strfreev(job->env);
    g_strfreev(job->late_env);
    g_strfreev(job->keep);
    g_strfreev(job->reads);
    g_strfreev(job->writes);
    g_strfreev(job->outputs);
    g_free(job->shared);
    g_free(job->copy.from);
    g_free(job->copy.to);
    g_free(job->copy.old_path);
    g_free(job->copy.new_path);
    g_free(job->placement.host);
    g_strfreev(job->avoid_hosts);
    g_ptr_array_unref(job->services);
    g_free(job);
}

void ojb_job_add_service(OjbJob *job, const OjbService *service)
{
    OjbService *copy = g_memdup2(service, sizeof *service);

    copy->name = g_strdup(service->name);
    copy->run = g_strdup(service->run);
    copy->ready_output = g_strdup(service->ready_output);
    g_ptr_array_add(job->services, copy);
}

static json_t *list(GStrv texts)
{
    return ojb_json_strings((const char *const *)texts);
}

bool ojb_job_save(const OjbJob *job, GError **error)
{
    g_autofree char *path = g_build_filename(job->dir, OJB_JOB_DESCRIPTION, NULL);
    json_t *services = json_array();

    for (unsigned i = 0; i < job->services->len; i++) {
        const OjbService *service = job->services->pdata[i];

        json_array_append_new(
            services, json_pack("{ss ss ss? sb sf}", "name", service->name, "run", service->run,
                                "ready_output", service->ready_output, "ready_port",
                                service->ready_port, "timeout", service->timeout));
    }
    g_autoptr(json_t) json = json_pack(
        "{so so so so so so so sf sI si sb sb}", "cwd", ojb_json_text(job->cwd), "commands",
        list(job->commands), "env", list(job->env), "late_env", list(job->late_env), "services",
        services, "keep", list(job->keep), "avoid_hosts", list(job->avoid_hosts), "timeout",
        job->timeout, "log_limit", (json_int_t)job->log_limit, "repeats", (int)job->repeats,
        "exclusive", job->placement.exclusive, "is_build", job->is_build);
    json_object_set_new(json, "reads", list(job->reads));
    json_object_set_new(json, "writes", list(job->writes));
    json_object_set_new(json, "outputs", list(job->outputs));
    json_object_set_new(json, "copy_from", ojb_json_text(job->copy.from));
    json_object_set_new(json, "copy_to", ojb_json_text(job->copy.to));
    json_object_set_new(json, "copy_old_path", ojb_json_text(job->copy.old_path));
    json_object_set_new(json, "copy_new_path", ojb_json_text(job->copy.new_path));
    json_object_set_new(json, "starts_empty", json_boolean(job->starts_empty));
    json_object_set_new(json, "host", ojb_json_text(job->placement.host));
    json_object_set_new(json, "quiet", json_boolean(job->placement.quiet));
    json_object_set_new(json, "load", json_boolean(job->placement.load));
    return ojb_json_write(path, json, error);
}

OjbJob *ojb_job_load(const char *dir, GError **error)
{
    g_autofree char *path = g_build_filename(dir, OJB_JOB_DESCRIPTION, NULL);
    g_autoptr(json_t) json = ojb_json_read(path, error);
    size_t index = 0;
    json_t *item = NULL;

    if (!json)
        return NULL;
    OjbJob *job = ojb_job_new(dir);
    job->cwd = g_strdup(ojb_json_get_text(json, "cwd"));
    job->commands = ojb_json_dup_strings(json, "commands");
    job->env = ojb_json_dup_strings(json, "env");
    job->late_env = ojb_json_dup_strings(json, "late_env");
    job->keep = ojb_json_dup_strings(json, "keep");
    job->avoid_hosts = ojb_json_dup_strings(json, "avoid_hosts");
    job->timeout = ojb_json_get_number(json, "timeout");
    job->log_limit = (uint64_t)ojb_json_get_number(json, "log_limit");
    job->repeats = ojb_json_get_count(json, "repeats");
    job->reads = ojb_json_dup_strings(json, "reads");
    job->writes = ojb_json_dup_strings(json, "writes");
    job->outputs = ojb_json_dup_strings(json, "outputs");
    job->copy.from = g_strdup(ojb_json_get_text(json, "copy_from"));
    job->copy.to = g_strdup(ojb_json_get_text(json, "copy_to"));
    job->copy.old_path = g_strdup(ojb_json_get_text(json, "copy_old_path"));
    job->copy.new_path = g_strdup(ojb_json_get_text(json, "copy_new_path"));
    job->starts_empty = json_is_true(json_object_get(json, "starts_empty"));
    job->placement = (OjbPlacement){.host = g_strdup(ojb_json_get_text(json, "host")),
                                    .exclusive = json_is_true(json_object_get(json, "exclusive")),
                                    .quiet = json_is_true(json_object_get(json, "quiet")),
                                    .load = json_is_true(json_object_get(json, "load"))};
    job->is_build = json_is_true(json_object_get(json, "is_build"));
    json_array_foreach(json_object_get(json, "services"), index, item) {
        const OjbService service = {
            .name = (char *)ojb_json_get_text(item, "name"),
            .run = (char *)ojb_json_get_text(item, "run"),
            .ready_output = (char *)ojb_json_get_text(item, "ready_output"),
            .ready_port = json_is_true(json_object_get(item, "ready_port")),
            .timeout = ojb_json_get_number(item, "timeout"),
        };

        ojb_job_add_service(job, &service);
    }
    return job;
}

void ojb_job_set_delay(const OjbJob *job, const char *reason)
{
    g_autofree char *path = g_build_filename(job->dir, DELAY_FILE, NULL);

    if (!reason)
        unlink(path);
    else if (!ojb_file_write(path, reason, NULL))
        g_debug("progress will not say why the job waits");
}

char *ojb_job_get_delay(const OjbJob *job)
{
    g_autofree char *path = g_build_filename(job->dir, DELAY_FILE, NULL);
    char *reason = NULL;

    return g_file_get_contents(path, &reason, NULL, NULL) ? reason : NULL;
}

bool ojb_job_path_is_plain(const char *path)
{
    return !path[strspn(path, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-./")];
}

char *ojb_job_expand(const char *text, GStrv env)
{
    GString *expanded = g_string_new(NULL);

    for (const char *start, *end; (start = strstr(text, "${OJB_")) && (end = strchr(start, '}'));
         text = end + 1) {
        g_autofree char *name = g_strndup(start + 2, (size_t)(end - start - 2));
        const char *value = g_environ_getenv(env, name);

        g_string_append_len(expanded, text, start - text);
        g_string_append(expanded, value ? value : "");
    }
    return g_string_free(g_string_append(expanded, text), FALSE);
}
