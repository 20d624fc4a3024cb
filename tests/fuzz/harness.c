/* Any bytes as a test's output: its verdict by each harness, its symptoms and its iterations. */

#include "ojbisect/verdict/harness.h"
#include "ojbisect/base/lines.h"
#include "ojbisect/verdict/console.h"
#include "ojbisect/verdict/symptom.h"
#include "ojbisect/verdict/vmstate.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_line(char *line, unsigned number G_GNUC_UNUSED, void *symptoms)
{
    ojb_symptom_scan_line(symptoms, line);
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
    g_autoptr(OjbLines) lines = ojb_lines_new(read_line, symptoms);
    g_autofree char *text = g_strndup((const char *)data, size);
    const OjbOutput output = {(const char *)data, size};
    g_autoptr(GArray) iterations = ojb_console_split(output, size % 2 ? "One" : NULL);
    size_t claimed = 0;

    ojb_lines_feed(lines, output.bytes, size);
    ojb_lines_flush(lines);
    check_symptom(symptoms, text);
    for (unsigned i = 0; i < iterations->len; i++) {
        g_autoptr(GString) own = ojb_iteration_text(&g_array_index(iterations, OjbIteration, i));

        claimed += own->len;
    }
    g_assert_true(claimed <= size);
    for (OjbHarness harness = OJB_HARNESS_EXIT; harness <= OJB_HARNESS_JTREG; harness++) {
        g_auto(OjbHarnessResult) said = ojb_harness_read(harness, output, 0);

        g_assert_true(said.verdict != OJB_VERDICT_ERROR || said.reason);
        g_auto(OjbHarnessResult) failed = ojb_harness_read(harness, output, 1);
        g_assert_true(failed.verdict != OJB_VERDICT_PASS);
    }
    return 0;
}
