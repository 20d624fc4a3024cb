#include "ojbisect/exec/job.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/text.h"

static const char *const end_names[] = {"exited",     "signalled", "timed-out",
                                        "no-service", "lost",      NULL};

static void clear_part(void *data)
{
    OjbJobPart *part = data;

    g_free(part->host);
    g_free(part->log);
    g_free(part->note);
}

OjbJobResult *ojb_job_result_new(void)
{
    OjbJobResult *result = g_new0(OjbJobResult, 1);

    result->parts = g_array_new(FALSE, TRUE, sizeof(OjbJobPart));
    g_array_set_clear_func(result->parts, clear_part);
    return result;
}

void ojb_job_result_free(OjbJobResult *result)
{
    if (!result)
        return;
    g_array_unref(result->parts);
    g_free(result->artifact);
    g_free(result->test_image);
    g_free(result->warning);
    g_free(result->written);
    g_free(result->workspace);
    g_clear_error(&result->error);
    g_free(result);
}

void ojb_job_part_lacks_service(OjbJobPart *part, const OjbService *service, bool ended, int status)
{
    part->end = OJB_END_NO_SERVICE;
    part->note = ended
                     ? g_strdup_printf("the service '%s' ended with status %d before it was ready",
                                       service->name, status)
                     : g_strdup_printf("the service '%s' was not ready in time", service->name);
}

void ojb_job_part_service_died(OjbJobPart *part, const OjbService *service, int status)
{
    part->service_died = true;
    part->note = g_strdup_printf("the service '%s' ended with status %d during the run",
                                 service->name, status);
}

void ojb_job_result_add_lost(OjbJobResult *result, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    const OjbJobPart part = {.end = OJB_END_LOST, .note = g_strdup_vprintf(format, args)};
    va_end(args);
    g_array_append_val(result->parts, part);
}

bool ojb_job_result_save(const OjbJobResult *result, const char *path, GError **error)
{
    g_autofree char *dir = g_path_get_dirname(path);
    json_t *parts = json_array();

    for (unsigned i = 0; i < result->parts->len; i++) {
        const OjbJobPart *part = &g_array_index(result->parts, OjbJobPart, i);

        json_array_append_new(parts,
                              json_pack("{ss si sf sf so so so sb sb}", "end", end_names[part->end],
                                        "status", part->status, "started", part->started, "seconds",
                                        part->seconds, "host", ojb_json_text(part->host), "log",
                                        ojb_json_text(ojb_path_within(part->log, dir)), "note",
                                        ojb_json_text(part->note), "service_died",
                                        part->service_died, "console", part->console));
    }
    g_autoptr(json_t) json = json_pack(
        "{so so so so so sb}", "parts", parts, "artifact", ojb_json_text(result->artifact),
        "test_image", ojb_json_text(result->test_image), "warning", ojb_json_text(result->warning),
        "error", ojb_json_text(result->error ? result->error->message : NULL), "usage",
        g_error_matches(result->error, OJB_ERROR, OJB_ERROR_USAGE));
    json_object_set_new(json, "written", ojb_json_text(result->written));
    json_object_set_new(json, "workspace", ojb_json_text(ojb_path_within(result->workspace, dir)));
    json_object_set_new(json, "least_repeats", json_integer(result->least_repeats));
    return ojb_json_write(path, json, error);
}

OjbJobResult *ojb_job_result_load(const char *path)
{
    g_autoptr(json_t) json = ojb_json_read(path, NULL);
    g_autofree char *dir = g_path_get_dirname(path);
    size_t index = 0;
    json_t *item = NULL;

    if (!json)
        return NULL;
    OjbJobResult *result = ojb_job_result_new();
    result->artifact = g_strdup(ojb_json_get_text(json, "artifact"));
    result->test_image = g_strdup(ojb_json_get_text(json, "test_image"));
    result->warning = g_strdup(ojb_json_get_text(json, "warning"));
    result->least_repeats = ojb_json_get_count(json, "least_repeats");
    if (ojb_json_get_text(json, "error"))
        ojb_error_set(&result->error,
                      json_is_true(json_object_get(json, "usage")) ? OJB_ERROR_USAGE
                                                                   : OJB_ERROR_MACHINE,
                      "%s", ojb_json_get_text(json, "error"));
    result->written = g_strdup(ojb_json_get_text(json, "written"));
    const char *workspace = ojb_json_get_text(json, "workspace");
    result->workspace = workspace ? g_canonicalize_filename(workspace, dir) : NULL;
    json_array_foreach(json_object_get(json, "parts"), index, item) {
        const int end = ojb_text_index(ojb_json_get_text(item, "end"), end_names);
        const char *log = ojb_json_get_text(item, "log");
        const OjbJobPart part = {
            .end = end < 0 ? OJB_END_LOST : (OjbJobEnd)end,
            .status = (int)ojb_json_get_count(item, "status"),
            .started = ojb_json_get_number(item, "started"),
            .seconds = ojb_json_get_number(item, "seconds"),
            .host = g_strdup(ojb_json_get_text(item, "host")),
            .log = log ? g_canonicalize_filename(log, dir) : NULL,
            .note = g_strdup(ojb_json_get_text(item, "note")),
            .service_died = json_is_true(json_object_get(item, "service_died")),
            .console = json_is_true(json_object_get(item, "console")),
        };

        g_array_append_val(result->parts, part);
    }
    return result;
}
