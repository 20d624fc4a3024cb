/* Whether a run is evidence of the failure being narrowed. */

#include "lab.h"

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
bool ojb_lab_check_accepted(OjbLab *lab, const char *log, GError **error)
{
    g_autoptr(GRegex) pattern = ojb_text_regex(lab->dialect->rejection, NULL);
    Rejection rejection = {pattern};

    if (!log || !ojb_lines_read(log, find_rejection, &rejection, NULL) || !rejection.line)
        return true;
    lab->rejected = true;
    ojb_fail_machine(error, "the VM rejected the options of the JIT search: '%s'; see '%s'",
                     rejection.line, log);
    g_free(rejection.line);
    return false;
}

bool ojb_lab_forgive(OjbLab *lab)
{
    const bool rejected = lab->rejected;

    if (rejected)
        g_clear_error(&lab->error);
    lab->rejected = false;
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

void ojb_lab_learn_wording(OjbLab *lab, const char *log)
{
    g_autofree char *wording = wording_of(log);

    lab->wording_varies |= differ(lab->wording, wording);
    if (!lab->wording)
        lab->wording = g_steal_pointer(&wording);
}

/* A failure of no known kind has only its last words to tell it from one that a limit brings. */
static bool is_worded_otherwise(const OjbLab *lab, const OjbSetting *setting, const char *log)
{
    if (lab->failure->kind != OJB_SYMPTOM_UNKNOWN || lab->wording_varies || !setting->focus ||
        setting->index == OJB_NO_LIMIT)
        return false;
    g_autofree char *wording = wording_of(log);
    return differ(lab->wording, wording);
}

static void compare_failure(const OjbLab *lab, const OjbSetting *setting, const OjbRunContext *run)
{
    OjbTrial *trial = run->trial;

    /* With fail_on, the user has said what counts. */
    if (trial->outcome != OJB_OUTCOME_FAIL || lab->recipe->test.fail_on || !lab->failure ||
        !trial->symptom)
        return;
    g_autofree char *wanted = ojb_symptom_signature(lab->failure);
    if (is_other_failure(lab->failure, trial->symptom))
        ojb_trial_overrule(trial, OJB_OUTCOME_OTHER, "not the failure being narrowed (%s)", wanted);
    else if (is_worded_otherwise(lab, setting, run->log))
        ojb_trial_overrule(trial, OJB_OUTCOME_OTHER,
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
static void require_start(const OjbSetting *setting, const OjbRunContext *run)
{
    OjbTrial *trial = run->trial;

    if (setting->focus && trial->outcome == OJB_OUTCOME_FAIL &&
        !(trial->symptom && trial->symptom->vm_state) && !has_vlog(run->dir))
        ojb_trial_overrule(trial, OJB_OUTCOME_ERROR,
                           "the VM wrote no verbose log, so it may have refused the options");
}

/* What test.require looks for may be a compilation, such as a JITServer's, that we forbade. */
static void waive_proof(const OjbSetting *setting, OjbTrial *trial)
{
    const bool withheld = setting->closed || setting->from < setting->to;

    if (withheld && trial->outcome == OJB_OUTCOME_ERROR && trial->note &&
        g_str_has_prefix(trial->note, "the output lacks test.require")) {
        trial->outcome = OJB_OUTCOME_PASS;
        g_clear_pointer(&trial->note, g_free);
    }
}

bool ojb_lab_judge(OjbLab *lab, const OjbSetting *setting, const OjbRunContext *run, GError **error)
{
    if (!ojb_lab_check_accepted(lab, run->log, error))
        return false;
    waive_proof(setting, run->trial);
    require_start(setting, run);
    compare_failure(lab, setting, run);
    return true;
}
