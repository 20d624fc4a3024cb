/* Whether a run is evidence of the failure being narrowed. */

#include "jit_search.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lines.h"
#include "ojbisect/base/text.h"

typedef struct {
    GRegex *pattern;
    char *line;
} Rejection;

static void find_rejection(char *line, G_GNUC_UNUSED unsigned number, void *data)
{
    Rejection *rejection = data;

    if (!rejection->line && g_regex_match(rejection->pattern, line, 0, NULL))
        rejection->line = ojb_text_plain(g_strstrip(line));
}

/* Passing runs are read too: HotSpot goes on after a bad command, and a harness may hide it. */
bool ojb_jit_check_accepted(OjbJitSearch *jit, const char *log, GError **error)
{
    g_autoptr(GRegex) pattern = ojb_text_regex(jit->dialect->rejection, NULL);
    Rejection rejection = {pattern};

    if (!log || !ojb_lines_read(log, find_rejection, &rejection, NULL) || !rejection.line)
        return true;
    jit->rejected = true;
    ojb_fail_machine(error, "the VM rejected the options of the JIT search: '%s'; see '%s'",
                     rejection.line, log);
    g_free(rejection.line);
    return false;
}

bool ojb_jit_forgive(OjbJitSearch *jit)
{
    const bool rejected = jit->rejected;

    if (rejected)
        g_clear_error(&jit->error);
    jit->rejected = false;
    return rejected;
}

static bool differ(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

/* Wrong code gives varying messages and values, so those do not tell failures apart. */
static bool is_other_failure(const OjbSymptom *hunted, const OjbSymptom *seen)
{
    return hunted->kind != seen->kind || differ(hunted->exception, seen->exception) ||
           differ(hunted->cause, seen->cause) || differ(hunted->vm_state, seen->vm_state) ||
           (hunted->kind == OJB_SYMPTOM_ASSERT && differ(hunted->detail, seen->detail));
}

static void note_last_line(char *line, G_GNUC_UNUSED unsigned number, void *last)
{
    if (*g_strstrip(line))
        g_string_assign(last, line);
}

/* The last line of a log, without the words that hold a digit or a path. */
static char *wording_of(const char *log)
{
    g_autoptr(GString) last = g_string_new(NULL);
    GString *wording = g_string_new(NULL);

    if (log && !ojb_lines_read(log, note_last_line, last, NULL))
        g_string_truncate(last, 0);
    g_auto(GStrv) words = g_strsplit_set(last->str, " \t", 0);
    for (char **word = words; *word; word++) {
        if (**word && !strpbrk(*word, G_CSET_DIGITS "/"))
            ojb_options_add(wording, ' ', "%s", *word);
    }
    return g_string_free(wording, FALSE);
}

void ojb_jit_learn_wording(OjbJitSearch *jit, const char *log)
{
    g_autofree char *wording = wording_of(log);

    jit->wording_varies |= differ(jit->wording, wording);
    if (!jit->wording)
        jit->wording = g_steal_pointer(&wording);
}

/* A failure of no known kind can be told from one that our limit causes only by its last line. */
static bool is_worded_otherwise(const OjbJitSearch *jit, const OjbJitOptions *setting,
                                const char *log)
{
    if (jit->failure->kind != OJB_SYMPTOM_UNKNOWN || jit->wording_varies || !setting->focus ||
        setting->index == OJB_NO_LIMIT)
        return false;
    g_autofree char *wording = wording_of(log);
    return differ(jit->wording, wording);
}

static void compare_failure(const OjbJitSearch *jit, const OjbJitOptions *setting,
                            const OjbRun *run, OjbRunVerdict *verdict)
{
    /* With fail_on, the user has said what counts. */
    if (verdict->outcome != OJB_OUTCOME_FAIL || jit->recipe->test.fail_on || !jit->failure ||
        !verdict->symptom)
        return;
    g_autofree char *wanted = ojb_symptom_signature(jit->failure);
    if (is_other_failure(jit->failure, verdict->symptom))
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_OTHER, "not the failure being narrowed (%s)",
                                 wanted);
    else if (is_worded_otherwise(jit, setting, run->log))
        ojb_run_verdict_overrule(
            verdict, OJB_OUTCOME_OTHER,
            "its last line is not that of the failure being narrowed; --fail-on "
            "says what counts");
}

static bool has_vlog(const char *dir)
{
    g_auto(GStrv) names = ojb_folder_list(dir);
    bool found = false;

    for (char **name = names; *name; name++)
        found |= g_str_has_prefix(*name, OJB_FILE_VLOG);
    return found;
}

/* A harness may hide the VM's refusal to start, which would then fail under every limit. */
static void require_start(const OjbJitOptions *setting, const OjbRun *run, OjbRunVerdict *verdict)
{
    if (setting->focus && verdict->outcome == OJB_OUTCOME_FAIL &&
        !(verdict->symptom && verdict->symptom->vm_state) && !has_vlog(run->dir))
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_ERROR,
                                 "the VM wrote no verbose log, so it may have refused the options");
}

/* What test.require looks for may be a compilation, such as a JITServer's, that we forbade. */
static void waive_proof(const OjbJitOptions *setting, OjbRunVerdict *verdict)
{
    const bool withheld = setting->closed || setting->from < setting->to;

    if (withheld && verdict->lacks_required) {
        verdict->outcome = OJB_OUTCOME_PASS;
        g_clear_pointer(&verdict->note, g_free);
    }
}

bool ojb_jit_judge(OjbJitSearch *jit, const OjbJitOptions *setting, const OjbRun *run,
                   OjbRunVerdict *verdict, GError **error)
{
    if (!ojb_jit_check_accepted(jit, run->log, error))
        return false;
    waive_proof(setting, verdict);
    require_start(setting, run, verdict);
    compare_failure(jit, setting, run, verdict);
    return true;
}
