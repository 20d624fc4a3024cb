/* The failure as this hunt saw it. */

#include "checks.h"

#include "ojbisect/base/lines.h"
#include "ojbisect/runner/vm_state.h"
#include "ojbisect/verdict/vmstate.h"

static void scan_line(char *line, unsigned number G_GNUC_UNUSED, void *scan)
{
    ojb_symptom_scan_line(scan, line);
}

/* The lists of passes change, so they are read at the commits that crashed. */
static char *decode(const OjbHunter *hunter, const char *vm_state, const OjbCandidate *crashed)
{
    unsigned count = 0;
    const OjbVmStateFile *files = ojb_vm_state_files(vm_state, &count);
    char *texts[OJB_VM_STATE_FILES] = {NULL};

    for (unsigned i = 0; i < count; i++) {
        const char *commit = ojb_candidate_get(crashed, files[i].component);

        for (const char *const *path = files[i].paths; commit && *path && !texts[i]; path++)
            texts[i] = ojb_history_read_file(ojb_runner_history(hunter->runner), files[i].component,
                                             commit, *path, NULL);
    }
    const OjbRunSpec build = {.candidate = (OjbCandidate *)crashed};
    char *meaning = count > 0 && !texts[0]
                        ? ojb_runner_vm_state(hunter->runner, &build, vm_state)
                        : ojb_vm_state_decode(vm_state, (const char *const *)texts);
    for (unsigned i = 0; i < count; i++)
        g_free(texts[i]);
    return meaning;
}

/* The first one, or NULL. */
static const OjbRun *survey_failures(const OjbHunter *hunter, const OjbRecords *records)
{
    const OjbRun *first = NULL;
    const char *another = NULL;

    for (unsigned i = 0; i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);

        if (run->outcome != OJB_OUTCOME_FAIL || !run->signature)
            continue;
        first = first ? first : run;
        if (!another && strcmp(run->signature, first->signature) != 0)
            another = run->signature;
    }
    if (another && !hunter->hunt->symptom && !hunter->recipe->test.fail_on)
        ojb_runner_warn(hunter->runner,
                        "failures of several sorts were counted as one ('%s', '%s'); to hunt only "
                        "one of them, give --fail-on",
                        first->signature, another);
    return first;
}

bool ojb_observed_symptom_note(OjbHunter *hunter, GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, OJB_COMMIT_QUESTION, error);

    if (!records)
        return false;
    const OjbRun *failure = survey_failures(hunter, records);
    g_autoptr(OjbSymptomScan) scan = ojb_symptom_scan_new();
    if (hunter->result->symptom || !failure || !failure->log ||
        !ojb_lines_read(failure->log, scan_line, scan, NULL))
        return true;

    g_autoptr(OjbSymptom) symptom = ojb_symptom_scan_result(scan);
    g_autoptr(OjbCandidate) crashed = ojb_candidate_parse(failure->candidate, NULL);
    if (symptom->kind == OJB_SYMPTOM_UNKNOWN)
        return true;
    if (symptom->vm_state && crashed)
        hunter->result->crashed_in = decode(hunter, symptom->vm_state, crashed);
    hunter->result->symptom = g_steal_pointer(&symptom);
    return ojb_session_save(hunter->session, error);
}
