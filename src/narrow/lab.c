#include "lab.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lines.h"

#include <math.h>

/* The methods, the pass and the transformation share the chance of an error. */
#define SEARCHES 3

static char *subject_id(const OjbSubject *subject)
{
    g_autofree char *candidate =
        subject->candidate ? ojb_candidate_text(subject->candidate) : g_strdup("");
    g_autofree char *text = g_strjoin("\n", candidate, subject->product ? subject->product : "",
                                      subject->key ? subject->key : "", NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

    return g_strndup(hash, 8);
}

json_t *ojb_finding_new(void)
{
    static const char *const members[] = {
        "status",  "confidence", "methods",          "faded",         "needs_aot",      "opt_level",
        "tier",    "opt_index",  "opt_name",         "opt_sub_index", "transformation", "good_log",
        "bad_log", "diff",       "disabling_avoids", "reproduce",     "workaround",     "note",
    };
    json_t *finding = json_object();

    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set_new(finding, members[i], json_null());
    return finding;
}

void ojb_lab_init(OjbLab *lab, OjbProbe *probe, const OjbSubject *subject, OjbTally known_bad)
{
    const OjbSession *session = ojb_probe_session(probe);
    const bool hotspot = session->recipe->handoff.engine == OJB_ENGINE_HOTSPOT;

    *lab = (OjbLab){
        .probe = probe,
        .subject = subject,
        .recipe = session->recipe,
        .dialect = hotspot ? &ojb_dialect_hotspot : &ojb_dialect_openj9,
        .id = subject_id(subject),
        .problem = ojb_evidence_problem(session->recipe),
        .methods = g_ptr_array_new_with_free_func(g_free),
        .culprits = g_array_new(FALSE, FALSE, sizeof(unsigned)),
        .finding = ojb_finding_new(),
        .confidence = 1,
    };
    lab->folder = g_strdup_printf("%s/narrow-%s", session->dir, lab->id);
    lab->problem.confidence = pow(lab->problem.confidence, 1.0 / SEARCHES);
    lab->problem.known_bad = known_bad;
    lab->problem.fixed_runs = 0;
    lab->whole = lab->problem;
    lab->setting.methods = lab->methods;
}

void ojb_lab_clear(OjbLab *lab)
{
    if (lab->links)
        ojb_tree_remove(lab->links, NULL);
    g_free(lab->links);
    g_free(lab->id);
    g_free(lab->wording);
    g_free(lab->folder);
    g_free(lab->failed_in);
    g_clear_pointer(&lab->failure, ojb_symptom_free);
    g_clear_pointer(&lab->methods, g_ptr_array_unref);
    g_clear_pointer(&lab->culprits, g_array_unref);
    json_decref(lab->finding);
    g_clear_error(&lab->error);
}

const char *ojb_lab_culprit(const OjbLab *lab, unsigned n)
{
    return lab->methods->pdata[g_array_index(lab->culprits, unsigned, n)];
}

bool ojb_lab_is_crash(const OjbLab *lab)
{
    return lab->failure &&
           (lab->failure->kind == OJB_SYMPTOM_CRASH || lab->failure->kind == OJB_SYMPTOM_ASSERT);
}

void ojb_lab_set(OjbLab *lab, const char *member, json_t *value)
{
    json_object_set_new(lab->finding, member, value);
}

G_GNUC_PRINTF(2, 0) static void add_sentence(OjbLab *lab, const char *format, va_list args)
{
    g_autoptr(GString) note = g_string_new(ojb_json_get_text(lab->finding, "note"));

    g_string_append(note, note->len > 0 ? " " : "");
    g_string_append_vprintf(note, format, args);
    ojb_lab_set(lab, "note", ojb_json_text(note->str));
}

void ojb_lab_remark(OjbLab *lab, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    add_sentence(lab, format, args);
    va_end(args);
}

bool ojb_lab_stop(OjbLab *lab, OjbStatus status, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    add_sentence(lab, format, args);
    va_end(args);
    lab->status = status;
    return false;
}

bool ojb_lab_out_of_budget(OjbLab *lab)
{
    return ojb_lab_stop(lab, OJB_STATUS_OUT_OF_BUDGET,
                        "The budget ran out. Go on with 'ojbisect resume %u --budget TIME'.",
                        ojb_probe_session(lab->probe)->id);
}

bool ojb_lab_save(OjbLab *lab)
{
    const bool answered = lab->status == OJB_STATUS_NOT_JIT ||
                          json_is_array(json_object_get(lab->finding, "methods"));

    ojb_lab_set(lab, "status", json_string(ojb_status_names[lab->status]));
    ojb_lab_set(lab, "confidence", ojb_json_number(answered ? lab->confidence : NAN));
    return ojb_session_conclude(ojb_probe_session(lab->probe), "narrow",
                                json_deep_copy(lab->finding), &lab->error);
}

bool ojb_lab_announce(OjbLab *lab, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    ojb_observer_note(ojb_probe_observer(lab->probe), OJB_NOTE_FINDING, "%s", text);
    return ojb_lab_save(lab);
}

typedef struct {
    const OjbDialect *dialect;
    OjbCompilationFunc func;
    void *data;
} Reader;

static void read_vlog_line(char *line, G_GNUC_UNUSED unsigned number, void *data)
{
    const Reader *reader = data;
    OjbCompilation compilation = {0};

    if (reader->dialect->parse(line, &compilation))
        reader->func(&compilation, reader->data);
    g_free(compilation.method);
}

unsigned ojb_lab_read_vlogs(const OjbLab *lab, const char *dir, OjbCompilationFunc func, void *data)
{
    g_auto(GStrv) names = ojb_folder_list(dir);
    Reader reader = {lab->dialect, func, data};
    unsigned count = 0;

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(dir, *name, NULL);

        count += g_str_has_prefix(*name, OJB_FILE_VLOG) &&
                 ojb_lines_read(path, read_vlog_line, &reader, NULL);
    }
    return count;
}
