#include "ojbisect/verdict/iterations.h"

#include "ojbisect/verdict/log.h"

#include "ojbisect/verdict/tkg.h"

#define MOST_REPEATS 100000
#define MOST_VARIATIONS 100000

enum {
    TKG = 1 << 0,
    LOOP = 1 << 1,
    HOST = 1 << 2,
};

static const OjbKeyword keywords[] = {
    OJB_TKG_KEYWORDS(TKG), {"ITERATION", LOOP},    {"Running on ", HOST},
    {"NODE_NAME=", HOST},  {"remotely on ", HOST}, {NULL, 0},
};

/* TKG repeats one variation before it starts the next, so all repeats are open at once. */
typedef struct {
    OjbHarnessVerdict verdict;
    const char *reason;
    char *target;
    unsigned first_line;
    unsigned last_line;
    OjbSymptomScan *symptoms; /* NULL unless it failed */
} Repeat;

struct OjbIterations {
    char *target;
    OjbIterationFunc func;
    void *data;
    unsigned delivered;
    unsigned line;
    char *host;
    unsigned loop_line; /* where Jenkins announced an iteration that is not yet delivered, or 0 */
    GArray *repeats;
    GHashTable *finished; /* the variations in `repeats` */

    /* The variation that is running, and its output since its last result. */
    char *running;
    bool started; /* that output has a first line */
    unsigned repeats_done;
    unsigned first_line;
    OjbSymptomScan *symptoms;
    OjbHarnessScan *harness;
};

static const char *const cut_short = "the log ends before the test's result";
static const char *const skipped = "the test was skipped: the harness executed nothing";

static void repeat_clear(void *data)
{
    Repeat *repeat = data;

    g_free(repeat->target);
    ojb_symptom_scan_free(repeat->symptoms);
}

static void forget_output(OjbIterations *self, unsigned next_line)
{
    ojb_symptom_scan_free(self->symptoms);
    ojb_harness_scan_free(self->harness);
    self->symptoms = ojb_symptom_scan_new();
    self->harness = ojb_harness_scan_new(OJB_HARNESS_TKG);
    self->first_line = next_line;
    self->started = false;
}

OjbIterations *ojb_iterations_new(const char *target, OjbIterationFunc func, void *data)
{
    OjbIterations *self = g_new0(OjbIterations, 1);

    /* People copy the target from `make _NAME`. */
    self->target = target && *target ? g_strdup(target + (*target == '_')) : NULL;
    self->func = func;
    self->data = data;
    self->repeats = g_array_new(FALSE, TRUE, sizeof(Repeat));
    g_array_set_clear_func(self->repeats, repeat_clear);
    self->finished = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    forget_output(self, 1);
    return self;
}

void ojb_iterations_free(OjbIterations *self)
{
    if (!self)
        return;
    g_free(self->target);
    g_free(self->host);
    g_free(self->running);
    g_array_unref(self->repeats);
    g_hash_table_unref(self->finished);
    ojb_symptom_scan_free(self->symptoms);
    ojb_harness_scan_free(self->harness);
    g_free(self);
}

static bool wanted(const OjbIterations *self, const char *name)
{
    if (!self->target)
        return true;
    if (!g_str_has_prefix(name, self->target))
        return false;
    const char *rest = name + strlen(self->target);
    return !*rest || (*rest == '_' && !rest[1 + strspn(rest + 1, G_CSET_DIGITS)]);
}

/* A skipped variation says nothing; one without a result spoils the passes of the others. */
static unsigned rank(OjbHarnessVerdict verdict, const char *reason)
{
    if (verdict == OJB_VERDICT_ERROR)
        return reason == cut_short ? 3 : 1;
    return verdict == OJB_VERDICT_FAIL ? 4 : 2;
}

static void record(OjbIterations *self, const char *name, OjbHarnessVerdict verdict,
                   const char *reason)
{
    const unsigned index = MIN(self->repeats_done, MOST_REPEATS - 1);

    if (index >= self->repeats->len)
        g_array_set_size(self->repeats, index + 1);
    Repeat *repeat = &g_array_index(self->repeats, Repeat, index);
    if (!repeat->target || rank(verdict, reason) > rank(repeat->verdict, repeat->reason)) {
        if (!repeat->target || verdict == OJB_VERDICT_FAIL)
            repeat->first_line = self->first_line;
        g_free(repeat->target);
        repeat->target = g_strdup(name);
        repeat->verdict = verdict;
        repeat->reason = reason;
        repeat->last_line = self->line;
    } else if (repeat->verdict != OJB_VERDICT_FAIL) {
        repeat->last_line = self->line;
    }
    if (verdict == OJB_VERDICT_FAIL) {
        repeat->symptoms = repeat->symptoms ? repeat->symptoms : ojb_symptom_scan_new();
        ojb_symptom_scan_merge(repeat->symptoms, self->symptoms);
    }
}

static void end_variation(OjbIterations *self)
{
    if (self->running && wanted(self, self->running)) {
        if (self->started)
            record(self, self->running, OJB_VERDICT_ERROR, cut_short);
        if (g_hash_table_size(self->finished) < MOST_VARIATIONS)
            g_hash_table_add(self->finished, g_strdup(self->running));
    }
    g_clear_pointer(&self->running, g_free);
    self->repeats_done = 0;
    self->started = false;
}

static void deliver(OjbIterations *self, const Repeat *repeat)
{
    g_autoptr(OjbSymptomScan) none = ojb_symptom_scan_new();
    const OjbIteration iteration = {
        .number = ++self->delivered,
        .verdict = repeat->verdict,
        .reason = repeat->reason,
        .target = repeat->target,
        .host = self->host,
        .first_line = repeat->first_line,
        .last_line = repeat->last_line,
        .symptoms = repeat->symptoms ? repeat->symptoms : none,
    };

    self->func(&iteration, self->data);
}

static void deliver_all(OjbIterations *self)
{
    end_variation(self);
    for (unsigned i = 0; i < self->repeats->len; i++)
        deliver(self, &g_array_index(self->repeats, Repeat, i));
    if (self->repeats->len > 0)
        self->loop_line = 0;
    g_array_set_size(self->repeats, 0);
    g_hash_table_remove_all(self->finished);
}

void ojb_iterations_finish(OjbIterations *self)
{
    deliver_all(self);
    if (self->loop_line)
        deliver(self, &(Repeat){OJB_VERDICT_ERROR, "the test was skipped or never started", NULL,
                                self->loop_line, self->line});
    self->loop_line = 0;
}

static void start_variation(OjbIterations *self, const char *name)
{
    end_variation(self);
    if (g_hash_table_contains(self->finished, name))
        deliver_all(self);
    self->running = g_strdup(name);
}

static void read_result(OjbIterations *self, const OjbTkgLine *said)
{
    const bool same = g_strcmp0(self->running, said->name) == 0;
    const char *reason = skipped;
    OjbHarnessVerdict verdict = OJB_VERDICT_ERROR;

    /* After its repeats, TKG gives one more result for all of them. */
    if (same && !said->repeat && self->repeats_done > 0) {
        self->started = false;
        end_variation(self);
        return;
    }
    /* An excerpt may have results without their first lines. */
    if (!same || (said->repeat && said->repeat <= self->repeats_done))
        start_variation(self, said->name);
    if (said->event != OJB_TKG_SKIPPED) {
        reason = NULL;
        verdict = ojb_harness_scan_verdict(self->harness, 0, &reason);
    }
    if (wanted(self, said->name))
        record(self, said->name, verdict, reason);
    forget_output(self, self->line + 1);
    if (said->repeat)
        self->repeats_done++;
    else
        end_variation(self);
}

static void read_tkg(OjbIterations *self, const char *line)
{
    const OjbTkgLine said = ojb_tkg_line_read(line);

    if (said.event == OJB_TKG_START) {
        start_variation(self, said.name);
        forget_output(self, self->line);
        self->started = true;
    } else if (said.event == OJB_TKG_SUMMARY) {
        deliver_all(self);
        forget_output(self, self->line + 1);
    } else if (said.event != OJB_TKG_NOTHING) {
        read_result(self, &said);
    }
}

static void read_loop(OjbIterations *self, const char *line)
{
    static OjbPattern jenkins = {"^ITERATION: *\\d++/\\d++$"};

    if (g_str_has_prefix(line, "== ITERATION ") && self->running) {
        self->started = true;
    } else if (ojb_pattern_match(&jenkins, line, NULL)) {
        self->line--;
        ojb_iterations_finish(self);
        self->loop_line = ++self->line;
        forget_output(self, self->line);
    }
}

static void read_host(OjbIterations *self, const char *line)
{
    static OjbPattern form = {"^(?:Running on|Building remotely on) ([\\w.-]{1,100}+) (?:in |\\()|"
                              "^NODE_NAME=([\\w.-]{1,100}+)$"};
    char *host = ojb_pattern_find(&form, line);

    if (!host)
        return;
    /* What has finished so far ran on the host before. */
    if (!self->running && g_strcmp0(host, self->host) != 0)
        deliver_all(self);
    g_free(self->host);
    self->host = host;
}

void ojb_iterations_line(char *line, unsigned number, void *iterations)
{
    static OjbSieve sieve = {keywords};
    OjbIterations *self = iterations;
    const uint32_t flags = ojb_sieve_flags(&sieve, line);

    self->line = number;
    if (!self->running || wanted(self, self->running)) {
        ojb_symptom_scan_line(self->symptoms, line);
        ojb_harness_scan_line(self->harness, line);
    }
    if (!flags || ojb_line_is_quoted_child(line))
        return;
    line = ojb_log_clean(line, NULL);
    if (flags & TKG)
        read_tkg(self, line);
    if (flags & LOOP)
        read_loop(self, line);
    if (flags & HOST)
        read_host(self, line);
}
