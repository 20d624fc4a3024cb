/* Any bytes as a test's output: its verdict by each harness, its symptoms and its iterations. */

#include "ojbisect/base/lines.h"
#include "ojbisect/verdict/iterations.h"
#include "ojbisect/verdict/vmstate.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    OjbHarnessScan *harnesses[OJB_HARNESS_JTREG + 1];
    OjbSymptomScan *symptoms;
    OjbIterations *iterations;
} Readers;

static void read_line(char *line, unsigned number, void *data)
{
    Readers *readers = data;

    for (size_t i = 0; i < G_N_ELEMENTS(readers->harnesses); i++)
        ojb_harness_scan_line(readers->harnesses[i], line);
    ojb_symptom_scan_line(readers->symptoms, line);
    ojb_iterations_line(line, number, readers->iterations);
}

static void check_iteration(const OjbIteration *iteration, void *data G_GNUC_UNUSED)
{
    g_assert_true(iteration->symptoms && iteration->verdict != OJB_VERDICT_SKIP);
    g_assert_true(iteration->verdict != OJB_VERDICT_ERROR || iteration->reason);
}

/* A run must match its own symptom, also after that was stored. */
static void check_symptom(const OjbSymptomScan *scan, const char *text)
{
    const char *const files[OJB_VM_STATE_FILES] = {text, text, text};
    g_autoptr(OjbSymptom) symptom = ojb_symptom_scan_result(scan);
    g_autoptr(json_t) json = ojb_symptom_to_json(symptom);
    g_autoptr(OjbSymptom) stored = ojb_symptom_from_json(json);
    g_autofree char *signature = ojb_symptom_signature(stored);

    g_assert_true(ojb_symptom_scan_matches(scan, stored));
    g_assert_true(g_utf8_validate(signature, -1, NULL) && !strchr(signature, '\n'));
    g_free(ojb_vm_state_decode(symptom->vm_state, files));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(OjbSymptomScan) symptoms = ojb_symptom_scan_new();
    g_autoptr(OjbIterations) iterations =
        ojb_iterations_new(size % 2 ? "One" : NULL, check_iteration, NULL);
    Readers readers = {.symptoms = symptoms, .iterations = iterations};
    g_autoptr(OjbLines) lines = ojb_lines_new(read_line, &readers);
    g_autofree char *text = g_strndup((const char *)data, size);

    for (OjbHarness harness = 0; harness < G_N_ELEMENTS(readers.harnesses); harness++)
        readers.harnesses[harness] = ojb_harness_scan_new(harness);
    ojb_lines_feed(lines, (const char *)data, size);
    ojb_lines_flush(lines);
    ojb_iterations_finish(iterations);
    check_symptom(symptoms, text);
    for (size_t i = 0; i < G_N_ELEMENTS(readers.harnesses); i++) {
        g_autoptr(OjbHarnessScan) scan = readers.harnesses[i];
        const char *reason = NULL;

        g_assert_true(ojb_harness_scan_verdict(scan, 1, &reason) != OJB_VERDICT_PASS);
        g_assert_true(ojb_harness_scan_verdict(scan, 0, &reason) != OJB_VERDICT_ERROR || reason);
    }
    return 0;
}
