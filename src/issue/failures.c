/* Which failure a report is about, from the output that it quotes and from its words. */

#include "facts.h"
#include "wording.h"

#define MOST_SIGHTINGS 400
#define MOST_OTHERS 10

typedef struct {
    OjbSymptom *symptom;
    OjbQuote from;
    unsigned weight;
    unsigned stretch;
    bool from_bad_build;
} Sighting;

struct OjbFailures {
    OjbSymptomScan *scan; /* of the current stretch */
    GArray *quotes;       /* of OjbQuote, one for each symptom of the scan */
    bool from_bad_build;
    unsigned stretch;

    GArray *sightings;
    Sighting titled; /* what the title says */
    Sighting spoken; /* what the running text first says */
    Sighting signal; /* a crash that it goes on to name by its signal */
    bool title_tells_of_failure;
};

static void sighting_clear(void *data)
{
    g_clear_pointer(&((Sighting *)data)->symptom, ojb_symptom_free);
}

OjbFailures *ojb_failures_new(void)
{
    OjbFailures *self = g_new0(OjbFailures, 1);

    self->scan = ojb_symptom_scan_new();
    self->quotes = g_array_new(FALSE, FALSE, sizeof(OjbQuote));
    self->sightings = g_array_new(FALSE, FALSE, sizeof(Sighting));
    g_array_set_clear_func(self->sightings, sighting_clear);
    return self;
}

void ojb_failures_free(OjbFailures *self)
{
    ojb_symptom_scan_free(self->scan);
    g_array_unref(self->quotes);
    g_array_unref(self->sightings);
    ojb_failures_forget_words(self);
    g_free(self);
}

static char *exception_named(const char *text)
{
    static OjbPattern full = {"\\b(?:[a-z]\\w*+\\.)*+[A-Z]\\w+(?:Exception|Error)\\b(?![./]\\w)"};
    static OjbPattern common = {
        "^(?:NullPointer|ClassCast|(?:Array|String)?IndexOutOfBounds|Illegal(?:Argument|State|"
        "Access|MonitorState)|OutOfMemory|StackOverflow|NoClassDefFound|ClassNotFound|Arithmetic|"
        "Linkage|ClassFormat|BootstrapMethod|ExceptionInInitializer|NumberFormat|Assertion|Verify|"
        "Internal|UnsatisfiedLink|NoSuch(?:Method|Field)|IncompatibleClassChange|"
        "AbstractMethod|NegativeArraySize|ArrayStore|UnsupportedOperation|Runtime)E"};
    static OjbPattern initials = {"\\b(NPE|OOM|AIOOB|CCE|NCDFE|CNFE)(?:E|s|Es)?\\b"};
    static const char *const meanings[][2] = {
        {"NPE", "NullPointerException"},   {"OOM", "OutOfMemoryError"},
        {"CCE", "ClassCastException"},     {"AIOOB", "ArrayIndexOutOfBoundsException"},
        {"NCDFE", "NoClassDefFoundError"}, {"CNFE", "ClassNotFoundException"}};
    g_autofree char *name = ojb_pattern_find(&full, text);
    g_autofree char *letters = ojb_pattern_find(&initials, text);

    if (name)
        return g_strconcat(ojb_pattern_match(&common, name, NULL) ? "java.lang." : "", name, NULL);
    for (size_t i = 0; letters && i < G_N_ELEMENTS(meanings); i++) {
        if (strcmp(letters, meanings[i][0]) == 0)
            return g_strconcat("java.lang.", meanings[i][1], NULL);
    }
    return NULL;
}

/* The failure that words such as "hangs" or "NPE" describe; NULL if they describe none. */
static OjbSymptom *described(const char *words)
{
    /* An option such as -XX:+ExitOnOutOfMemoryError describes no failure. */
    static OjbPattern denied = {"(?<!\\w)-[XD]\\S++|(?i)\\b(?:no|not an?|without(?: "
                                "an?y?)?|(?:rather than|instead of)(?: an?)?) [\\w.]++"};
    static struct {
        OjbSymptomKind kind;
        OjbPattern form;
    } kinds[] = {
        {OJB_SYMPTOM_ASSERT, {"(?i)\\bassert(?:s|ed|ing|ions?)?\\b(?!\\.\\w)|\\bTR_ASSERT"}},
        {OJB_SYMPTOM_CRASH,
         {"(?i)\\b(?:crash\\w*+|gpfs?|seg ?faults?|segmentation|(?:sig)?segv|sig(?:ill|bus|abrt)|"
          "illegal instruction|unhandled (?:exception|trap)|core dumps?|dump(?:s|ed) "
          "core|(?:JVM|VM|java) abort\\w*+|bus error|access violation)\\b"}},
        {OJB_SYMPTOM_TIMEOUT,
         {"(?i)\\b(?:time[sd]?[ -]?outs?(?! of)|timing out|hang(?:s|ing)?|hung|dead ?lock\\w*+|"
          "never (?:finish|end|complete)\\w*+)\\b"}},
        {OJB_SYMPTOM_PERF,
         {"(?i)\\b(?:throughput|(?:twice|\\d ?(?:x|%|times)) (?:as "
          "(?:long|much)|(?:more|longer))|memory (?:regress|growth|usage)\\w*+|slow "
          "?downs?|slower|(?:is|are|too|very) "
          "slow|footprint|perf(?:ormance)? (?:regress|drop|"
          "degrad|loss)\\w*+|(?:start-?up|ramp-?up|compil\\w++) (?:time|regress\\w++)|"
          "\\d ?% (?:\\S++ ){0,3}?(?:regression|drop|loss))\\b"}},
        {OJB_SYMPTOM_EXCEPTION, {"(?i)\\b(?:exceptions?|throws)\\b"}},
        {OJB_SYMPTOM_MISMATCH,
         {"(?i)\\b(?:mismatch\\w*+|(?:wrong|incorrect|unexpected|different) (?:result|value|output|"
          "answer)s?|miscompil\\w++|condition was not found)\\b"}},
    };
    g_autofree char *text = ojb_pattern_replace(&denied, words, "");
    g_autofree char *exception = exception_named(text);

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const bool named = exception && kinds[i].kind == OJB_SYMPTOM_EXCEPTION;

        if (kinds[i].kind == OJB_SYMPTOM_TIMEOUT && exception && strstr(exception, "Timeout"))
            continue;
        if (named || ojb_pattern_match(&kinds[i].form, text, NULL)) {
            OjbSymptom *symptom = ojb_symptom_new(kinds[i].kind);

            symptom->exception = named ? g_steal_pointer(&exception) : NULL;
            return symptom;
        }
    }
    return NULL;
}

static void read_title(OjbFailures *self, const OjbIssueLine *line)
{
    static OjbPattern trouble = {"(?i)\\b(?:fail\\w*+|regress\\w*+|broke\\w*+|errors?)\\b|_FAILED"};
    /* A test of hangs has the word in the names of its cases too. */
    static OjbPattern subject = {"(?i)((?:hang|deadlock)Test\\w*+ )Testing\\b.*"};
    g_autoptr(OjbSymptomScan) scan = ojb_symptom_scan_new();
    g_autofree char *plain = ojb_wording_plain(line->text);
    g_autofree char *words = ojb_pattern_replace(&subject, plain, "\\1");
    g_autoptr(OjbSymptom) symptom = described(words);

    ojb_symptom_scan_line(scan, line->text);
    if (ojb_symptom_scan_count(scan) > 0) {
        OjbSymptom *quoted = ojb_symptom_scan_result(scan);

        /* "assert vmState=..." has a state, but is no crash. */
        if (symptom && symptom->kind == OJB_SYMPTOM_ASSERT && quoted->kind == OJB_SYMPTOM_CRASH)
            quoted->kind = OJB_SYMPTOM_ASSERT;
        ojb_symptom_free(symptom);
        symptom = quoted;
    }
    self->title_tells_of_failure = symptom || ojb_pattern_match(&trouble, words, NULL);
    self->titled = (Sighting){g_steal_pointer(&symptom), ojb_line_quote(line)};
}

static void read_prose(OjbFailures *self, const OjbIssueLine *line)
{
    static OjbPattern signal = {"(?i)\\b(?:seg ?fault|segmentation (?:error|fault)|gpf|sigsegv)"};
    g_autofree char *words = ojb_wording_plain(line->text);
    g_auto(GStrv) clauses = ojb_wording_clauses(words);

    for (char **clause = clauses; *clause; clause++) {
        Sighting *slot = self->spoken.symptom ? &self->signal : &self->spoken;

        if (!slot->symptom &&
            (slot == &self->spoken || ojb_pattern_match(&signal, *clause, NULL)) &&
            ojb_wording_read(*clause).side != OJB_SIDE_GOOD)
            *slot = (Sighting){described(*clause), ojb_line_quote(line)};
    }
}

bool ojb_failures_line(OjbFailures *self, const OjbIssueLine *line)
{
    if (line->is_title) {
        read_title(self, line);
        return false;
    }
    if (line->kind == OJB_LINE_PROSE)
        read_prose(self, line);
    self->from_bad_build = line->role == OJB_TEXT_BAD_BUILD;
    ojb_symptom_scan_line(self->scan, line->text);
    if (ojb_symptom_scan_count(self->scan) == self->quotes->len)
        return false;
    const OjbQuote from = ojb_line_quote(line);
    g_array_append_val(self->quotes, from);
    return true;
}

static Sighting *sighting_at(const OjbFailures *self, unsigned index)
{
    return &g_array_index(self->sightings, Sighting, index);
}

void ojb_failures_cut(OjbFailures *self, bool keep)
{
    if (self->quotes->len == 0)
        return;
    /* The log of the bad build is read last, so it gets extra room in the list. */
    const unsigned room = MOST_SIGHTINGS * (self->from_bad_build ? 2 : 1);
    for (unsigned i = 0; keep && i < self->quotes->len && self->sightings->len < room; i++) {
        const Sighting sighting = {ojb_symptom_copy(ojb_symptom_scan_get(self->scan, i)),
                                   g_array_index(self->quotes, OjbQuote, i),
                                   ojb_symptom_scan_weight(self->scan, i), self->stretch,
                                   self->from_bad_build};

        g_array_append_val(self->sightings, sighting);
    }
    self->stretch++;
    ojb_symptom_scan_free(self->scan);
    self->scan = ojb_symptom_scan_new();
    g_array_set_size(self->quotes, 0);
}

void ojb_failures_forget_words(OjbFailures *self)
{
    sighting_clear(&self->titled);
    sighting_clear(&self->spoken);
    sighting_clear(&self->signal);
    self->title_tells_of_failure = false;
}

void ojb_failures_drop(OjbFailures *self, OjbTextRole role)
{
    for (unsigned i = self->sightings->len; i-- > 0;) {
        if (sighting_at(self, i)->from_bad_build == (role == OJB_TEXT_BAD_BUILD))
            g_array_remove_index(self->sightings, i);
    }
}

static bool fits_title(const OjbFailures *self, const Sighting *sighting)
{
    return self->titled.symptom && self->titled.symptom->kind != OJB_SYMPTOM_PERF &&
           ojb_symptom_matches(sighting->symptom, self->titled.symptom);
}

/*
 * The failure that matches the title wins. Otherwise it is the most serious one in the first
 * stretch that has any.
 */
static bool is_better(const OjbFailures *self, const Sighting *later, const Sighting *known)
{
    if (fits_title(self, later) != fits_title(self, known))
        return fits_title(self, later);
    if (later->from_bad_build != known->from_bad_build)
        return later->from_bad_build;
    return later->stretch == known->stretch && later->weight > known->weight;
}

static const Sighting *choose(const OjbFailures *self)
{
    const Sighting *said = self->titled.symptom ? &self->titled : &self->spoken;
    const Sighting *best = NULL;

    for (unsigned i = 0; i < self->sightings->len; i++) {
        const Sighting *sighting = sighting_at(self, i);

        if (sighting->weight > 0 && (!best || is_better(self, sighting, best)))
            best = sighting;
    }
    if (!best)
        return said->symptom ? said : NULL;
    if (!self->titled.symptom || fits_title(self, best))
        return best;
    /* A crash or a hang also makes a harness miss its output, and may leave exceptions behind. */
    const OjbSymptomKind seen = best->symptom->kind;
    const OjbSymptomKind titled = self->titled.symptom->kind;
    const bool outranked = (seen == OJB_SYMPTOM_MISMATCH || seen == OJB_SYMPTOM_EXCEPTION) &&
                           (titled == OJB_SYMPTOM_CRASH || titled == OJB_SYMPTOM_TIMEOUT);
    return outranked || best->weight == 1 ? &self->titled : best;
}

static void complete(OjbSymptom *symptom, const OjbSymptom *other)
{
    if (!other || !ojb_symptom_matches(symptom, other) ||
        (symptom->kind != OJB_SYMPTOM_CRASH && symptom->kind != OJB_SYMPTOM_ASSERT))
        return;
    if (!symptom->vm_state)
        symptom->vm_state = g_strdup(other->vm_state);
    if (!symptom->method)
        symptom->method = g_strdup(other->method);
}

static void add_other(OjbIssueFacts *report, const Sighting *sighting)
{
    GPtrArray *others = report->other_failures;

    for (unsigned i = 0; i < others->len; i++) {
        if (ojb_symptom_matches(sighting->symptom, ((OjbIssueSymptom *)others->pdata[i])->symptom))
            return;
    }
    if (others->len >= MOST_OTHERS ||
        ojb_symptom_matches(sighting->symptom, report->failure.symptom))
        return;
    const OjbIssueSymptom other = {ojb_symptom_copy(sighting->symptom), sighting->from};
    g_ptr_array_add(others, g_memdup2(&other, sizeof other));
}

bool ojb_failures_finish(OjbFailures *self, OjbIssueFacts *report)
{
    const Sighting *chosen = choose(self);

    if (!chosen)
        return self->title_tells_of_failure;
    ojb_symptom_free(report->failure.symptom);
    report->failure = (OjbIssueSymptom){ojb_symptom_copy(chosen->symptom), chosen->from};
    complete(report->failure.symptom, self->titled.symptom);
    for (unsigned i = 0; i < self->sightings->len; i++) {
        const Sighting *sighting = sighting_at(self, i);

        if (sighting->stretch == chosen->stretch)
            complete(report->failure.symptom, sighting->symptom);
        if (sighting->weight > 1)
            add_other(report, sighting);
    }
    const Sighting *said = self->signal.symptom ? &self->signal : &self->spoken;
    if (said->symptom && said->symptom->kind == OJB_SYMPTOM_CRASH &&
        report->failure.symptom->kind != OJB_SYMPTOM_ASSERT)
        add_other(report, said);
    return chosen != &self->spoken || self->title_tells_of_failure;
}
