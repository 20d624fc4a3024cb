/* Gathers the sightings of one log into its different failures. */

#include "sighting.h"

#define MOST_OF_A_KIND 48
/* The lines between the start of a crash report and its method, with room for other output. */
#define CRASH_REPORT_LINES 200
#define STACK_TRACE_LINES 1100

typedef struct {
    OjbSymptom *symptom;
    OjbWeight weight;
} Entry;

struct OjbSymptomScan {
    GArray *entries;
    unsigned counts[OJB_SYMPTOM_PERF + 1];
    guint64 line;
    /* The failures that later lines may add to, owned by `entries`, and where they began. */
    OjbSymptom *fatal;
    guint64 fatal_line;
    OjbSymptom *thrown;
    guint64 thrown_line;
};

static void entry_clear(void *entry)
{
    ojb_symptom_free(((Entry *)entry)->symptom);
}

static Entry *entry_at(const OjbSymptomScan *scan, unsigned index)
{
    return &g_array_index(scan->entries, Entry, index);
}

OjbSymptomScan *ojb_symptom_scan_new(void)
{
    OjbSymptomScan *scan = g_new0(OjbSymptomScan, 1);

    scan->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(scan->entries, entry_clear);
    return scan;
}

void ojb_symptom_scan_free(OjbSymptomScan *scan)
{
    if (scan)
        g_array_unref(scan->entries);
    g_free(scan);
}

static bool repeats(const OjbSymptom *old, const OjbSymptom *new)
{
    if (old->kind != new->kind || g_strcmp0(old->exception, new->exception) != 0)
        return false;
    if (new->kind == OJB_SYMPTOM_EXCEPTION &&new->exception &&
        !ojb_exception_is_vague(new->exception))
        return true;
    return g_strcmp0(old->detail, new->detail) == 0 &&
           (new->kind != OJB_SYMPTOM_CRASH || g_strcmp0(old->vm_state, new->vm_state) == 0);
}

/* Takes the symptom. Returns the one that stands for it, or NULL if there is no room. */
static OjbSymptom *keep(OjbSymptomScan *scan, OjbSymptom *symptom, OjbWeight weight)
{
    g_autoptr(OjbSymptom) owned = symptom;

    for (unsigned i = 0; i < scan->entries->len; i++) {
        Entry *entry = entry_at(scan, i);

        if (repeats(entry->symptom, symptom)) {
            entry->weight = MAX(entry->weight, weight);
            return entry->symptom;
        }
    }
    /*
     * Each kind has its own limit, so that many stack traces cannot crowd out the failure that ends
     * a run.
     */
    if (scan->counts[symptom->kind] >= MOST_OF_A_KIND * (weight > OJB_WEIGHT_PRINTED ? 2U : 1U))
        return NULL;
    scan->counts[symptom->kind]++;
    const Entry entry = {g_steal_pointer(&owned), weight};
    g_array_append_val(scan->entries, entry);
    return symptom;
}

static void fill(char **member, const char *value)
{
    if (!*member)
        *member = g_strdup(value);
}

/* Whether the line belongs to the crash or assertion that is being reported. */
static bool continues(const OjbSymptomScan *scan, const OjbSighting *sighting)
{
    const OjbSymptom *open = scan->fatal;
    const char *state = sighting->symptom->vm_state;

    if (!open || sighting->symptom->kind != OJB_SYMPTOM_CRASH)
        return false;
    if (scan->line - scan->fatal_line > CRASH_REPORT_LINES)
        return sighting->role == OJB_SIGHTING_DETAIL && !state && !sighting->symptom->method;
    if (open->kind == OJB_SYMPTOM_ASSERT)
        return true;
    return sighting->role == OJB_SIGHTING_DETAIL &&
           (!state || !open->vm_state || strcmp(state, open->vm_state) == 0);
}

static void note_fatal(OjbSymptomScan *scan, OjbSighting sighting)
{
    g_autoptr(OjbSymptom) symptom = sighting.symptom;

    if (continues(scan, &sighting)) {
        fill(&scan->fatal->vm_state, symptom->vm_state);
        fill(&scan->fatal->method, symptom->method);
        if (scan->fatal->kind == OJB_SYMPTOM_CRASH)
            fill(&scan->fatal->detail, symptom->detail);
        return;
    }
    /* Harnesses abort a hung process to get its dumps. */
    if (symptom->kind == OJB_SYMPTOM_CRASH && scan->counts[OJB_SYMPTOM_TIMEOUT] > 0 &&
        sighting.role == OJB_SIGHTING_DETAIL && !symptom->vm_state)
        return;
    scan->fatal = keep(scan, g_steal_pointer(&symptom), sighting.weight);
    scan->fatal_line = scan->line;
}

static void note_exception(OjbSymptomScan *scan, OjbSighting sighting)
{
    if (sighting.role == OJB_SIGHTING_CAUSE && scan->thrown &&
        scan->line - scan->thrown_line <= STACK_TRACE_LINES) {
        g_free(scan->thrown->cause);
        scan->thrown->cause = g_strdup(sighting.symptom->exception);
        keep(scan, sighting.symptom, OJB_WEIGHT_ECHO);
    } else {
        scan->thrown = keep(scan, sighting.symptom, sighting.weight);
    }
    scan->thrown_line = scan->line;
}

void ojb_symptom_scan_line(OjbSymptomScan *scan, const char *line)
{
    const OjbSighting sighting = ojb_sighting_read(line);

    scan->line++;
    if (!sighting.symptom)
        return;
    if (sighting.weight >= OJB_WEIGHT_CRASH)
        note_fatal(scan, sighting);
    else if (sighting.symptom->kind == OJB_SYMPTOM_EXCEPTION)
        note_exception(scan, sighting);
    else
        keep(scan, sighting.symptom, sighting.weight);
}

void ojb_symptom_scan_add(OjbSymptomScan *scan, OjbSymptomKind kind, const char *detail)
{
    static const OjbWeight weights[] = {
        [OJB_SYMPTOM_UNKNOWN] = OJB_WEIGHT_VERDICT, [OJB_SYMPTOM_CRASH] = OJB_WEIGHT_CRASH,
        [OJB_SYMPTOM_ASSERT] = OJB_WEIGHT_ASSERT,   [OJB_SYMPTOM_EXCEPTION] = OJB_WEIGHT_FAILED,
        [OJB_SYMPTOM_MISMATCH] = OJB_WEIGHT_FAILED, [OJB_SYMPTOM_TIMEOUT] = OJB_WEIGHT_TIMEOUT,
        [OJB_SYMPTOM_PERF] = OJB_WEIGHT_FAILED,
    };

    /* The output already told how the process died. */
    if (kind == OJB_SYMPTOM_CRASH && scan->fatal)
        return;
    OjbSymptom *symptom = ojb_symptom_new(kind);
    symptom->detail = g_strdup(detail);
    keep(scan, symptom, weights[kind]);
}

void ojb_symptom_scan_merge(OjbSymptomScan *scan, const OjbSymptomScan *other)
{
    for (unsigned i = 0; i < other->entries->len; i++)
        keep(scan, ojb_symptom_copy(entry_at(other, i)->symptom), entry_at(other, i)->weight);
}

unsigned ojb_symptom_scan_count(const OjbSymptomScan *scan)
{
    return scan->entries->len;
}

const OjbSymptom *ojb_symptom_scan_get(const OjbSymptomScan *scan, unsigned index)
{
    return entry_at(scan, index)->symptom;
}

unsigned ojb_symptom_scan_weight(const OjbSymptomScan *scan, unsigned index)
{
    const Entry *entry = entry_at(scan, index);

    if (entry->weight != OJB_WEIGHT_VERDICT)
        return entry->weight;
    for (unsigned i = 0; i < scan->entries->len; i++) {
        if (entry_at(scan, i)->weight >= OJB_WEIGHT_FAILED)
            return OJB_WEIGHT_ECHO;
    }
    return entry->weight;
}

OjbSymptom *ojb_symptom_scan_result(const OjbSymptomScan *scan)
{
    const Entry *gravest = NULL;

    for (unsigned i = 0; i < scan->entries->len; i++) {
        if (!gravest || entry_at(scan, i)->weight > gravest->weight)
            gravest = entry_at(scan, i);
    }
    return gravest ? ojb_symptom_copy(gravest->symptom) : ojb_symptom_new(OJB_SYMPTOM_UNKNOWN);
}

bool ojb_symptom_scan_matches(const OjbSymptomScan *scan, const OjbSymptom *reported)
{
    static const OjbSymptom silence = {OJB_SYMPTOM_UNKNOWN};

    if (!reported)
        return true;
    for (unsigned i = 0; i < scan->entries->len; i++) {
        const OjbSymptom *seen = entry_at(scan, i)->symptom;
        const bool echo = ojb_symptom_scan_weight(scan, i) == OJB_WEIGHT_ECHO;

        if ((!echo || seen->kind == OJB_SYMPTOM_EXCEPTION) && ojb_symptom_matches(seen, reported))
            return true;
    }
    return scan->entries->len == 0 && ojb_symptom_matches(&silence, reported);
}
