#include "jit_search.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lines.h"
#include "ojbisect/verdict/vmstate.h"

#include <math.h>

/* The methods, the pass and the transformation share the chance of an error. */
#define SEARCHES 3

static char *subject_id(const OjbRunSpec *subject)
{
    g_autofree char *candidate =
        subject->candidate ? ojb_candidate_text(subject->candidate) : g_strdup("");
    g_autofree char *text = g_strjoin("\n", candidate, subject->product ? subject->product : "",
                                      subject->key ? subject->key : "", NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

    return g_strndup(hash, 8);
}

void ojb_jit_init(OjbJitSearch *jit, OjbRunner *runner, const OjbRunSpec *subject,
                  OjbTally known_bad)
{
    const OjbSession *session = ojb_runner_session(runner);
    const bool hotspot = session->recipe->handoff.engine == OJB_ENGINE_HOTSPOT;

    *jit = (OjbJitSearch){
        .runner = runner,
        .subject = subject,
        .recipe = session->recipe,
        .dialect = hotspot ? &ojb_dialect_hotspot : &ojb_dialect_openj9,
        .id = subject_id(subject),
        .problem = ojb_evidence_problem(session->recipe),
        .methods = g_ptr_array_new_with_free_func(g_free),
        .culprits = g_array_new(FALSE, FALSE, sizeof(unsigned)),
        .finding = ojb_struct_new(&ojb_narrow_result_type),
        .confidence = 1,
    };
    jit->folder = g_strdup_printf("%s/narrow-%s", session->dir, jit->id);
    jit->problem.confidence = pow(jit->problem.confidence, 1.0 / SEARCHES);
    jit->problem.known_bad = known_bad;
    jit->problem.fixed_runs = 0;
    jit->whole = jit->problem;
    jit->setting.methods = jit->methods;
}

void ojb_jit_clear(OjbJitSearch *jit)
{
    g_free(jit->id);
    g_free(jit->wording);
    g_free(jit->folder);
    g_free(jit->failed_in);
    g_clear_pointer(&jit->levels, g_array_unref);
    g_clear_pointer(&jit->leaders, g_ptr_array_unref);
    g_clear_pointer(&jit->failure, ojb_symptom_free);
    g_clear_pointer(&jit->methods, g_ptr_array_unref);
    g_clear_pointer(&jit->culprits, g_array_unref);
    ojb_struct_free(jit->finding);
    g_clear_error(&jit->error);
}

const char *ojb_jit_culprit(const OjbJitSearch *jit, unsigned n)
{
    return jit->methods->pdata[g_array_index(jit->culprits, unsigned, n)];
}

bool ojb_jit_is_crash(const OjbJitSearch *jit)
{
    return jit->failure &&
           (jit->failure->kind == OJB_SYMPTOM_CRASH || jit->failure->kind == OJB_SYMPTOM_ASSERT);
}

bool ojb_jit_is_compiler_crash(const OjbJitSearch *jit)
{
    return ojb_jit_is_crash(jit) && jit->failure->method &&
           ojb_vm_state_is_compiler(jit->failure->vm_state);
}

G_GNUC_PRINTF(2, 0) static void add_sentence(OjbJitSearch *jit, const char *format, va_list args)
{
    g_autoptr(GString) note = g_string_new(jit->finding->note);

    g_string_append(note, note->len > 0 ? " " : "");
    g_string_append_vprintf(note, format, args);
    ojb_member_set_text(&jit->finding->note, note->str);
}

void ojb_jit_remark(OjbJitSearch *jit, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    add_sentence(jit, format, args);
    va_end(args);
}

bool ojb_jit_stop(OjbJitSearch *jit, OjbStatus status, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    add_sentence(jit, format, args);
    va_end(args);
    jit->status = status;
    return false;
}

bool ojb_jit_out_of_budget(OjbJitSearch *jit)
{
    g_clear_pointer(&jit->finding->suspects, g_ptr_array_unref);
    jit->finding->suspects = g_steal_pointer(&jit->leaders);
    return ojb_jit_stop(jit, OJB_STATUS_OUT_OF_BUDGET,
                        "The budget ran out. Go on with 'ojbisect resume %u --budget TIME'.",
                        ojb_runner_session(jit->runner)->id);
}

bool ojb_jit_save(OjbJitSearch *jit)
{
    OjbSession *session = ojb_runner_session(jit->runner);
    const bool answered = jit->status == OJB_STATUS_NOT_JIT || jit->finding->methods;

    jit->finding->status = jit->status;
    jit->finding->confidence = answered ? jit->confidence : NAN;
    ojb_result_set_narrow(session->result, jit->finding);
    return ojb_session_save(session, &jit->error);
}

bool ojb_jit_announce(OjbJitSearch *jit, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_clear_pointer(&jit->leaders, g_ptr_array_unref);
    ojb_observer_note(ojb_runner_observer(jit->runner), OJB_NOTE_FINDING, "%s", text);
    return ojb_jit_save(jit);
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

unsigned ojb_jit_read_vlogs(const OjbJitSearch *jit, const char *dir, OjbCompilationFunc func,
                            void *data)
{
    g_auto(GStrv) names = ojb_folder_list(dir);
    Reader reader = {jit->dialect, func, data};
    unsigned count = 0;

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(dir, *name, NULL);

        count += g_str_has_prefix(*name, OJB_FILE_VLOG) &&
                 ojb_lines_read(path, read_vlog_line, &reader, NULL);
    }
    return count;
}
