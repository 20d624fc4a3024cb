#include "ojbisect/verdict/console.h"

#include "ojbisect/verdict/tkg.h"

/* TKG repeats one variation before it starts the next, so a round's iterations grow together. */
typedef struct {
    const char *target;
    GArray *iterations;
    unsigned round;        /* the first of them that may still grow */
    bool announced;        /* Jenkins has announced this round */
    GHashTable *finished;  /* the variations of this round */
    char *host;            /* the last one that was named */
    char *running;         /* a variation, or NULL */
    unsigned repeats_done; /* of that variation */
    bool started;          /* it has begun something that has no result yet */
    const char *unclaimed; /* where the output starts that no iteration has yet */
} Split;

static void iteration_clear(void *data)
{
    OjbIteration *iteration = data;

    g_array_unref(iteration->pieces);
    g_free(iteration->host);
}

static bool is_wanted(const Split *split, const char *name)
{
    if (!split->target)
        return true;
    if (!g_str_has_prefix(name, split->target))
        return false;
    const char *rest = name + strlen(split->target);
    return !*rest || (*rest == '_' && !rest[1 + strspn(rest + 1, G_CSET_DIGITS)]);
}

/* Gives the output up to `end` to the iteration under way. */
static void claim(Split *split, const char *end)
{
    const OjbOutput piece = {split->unclaimed, (size_t)(end - split->unclaimed)};
    const unsigned index = split->round + split->repeats_done;

    split->unclaimed = end;
    split->started = false;
    if (split->running && !is_wanted(split, split->running))
        return;
    if (index == split->iterations->len) {
        const OjbIteration iteration = {g_array_new(FALSE, FALSE, sizeof(OjbOutput)),
                                        g_strdup(split->host), true};

        g_array_append_val(split->iterations, iteration);
    }
    g_array_append_val(g_array_index(split->iterations, OjbIteration, index).pieces, piece);
    split->announced = false;
}

static void end_variation(Split *split, const char *end)
{
    if (split->started)
        claim(split, end);
    if (split->running && is_wanted(split, split->running))
        g_hash_table_add(split->finished, g_strdup(split->running));
    g_clear_pointer(&split->running, g_free);
    split->repeats_done = 0;
}

static void end_round(Split *split, const char *end)
{
    end_variation(split, end);
    split->round = split->iterations->len;
    g_hash_table_remove_all(split->finished);
}

/* An iteration that Jenkins announced counts even if no test started in it. */
static void end_announced_round(Split *split, const char *end)
{
    end_round(split, end);
    if (split->announced)
        claim(split, end);
    split->round = split->iterations->len;
    split->unclaimed = end;
}

static void start_variation(Split *split, const char *name, const char *at)
{
    end_variation(split, at);
    if (g_hash_table_contains(split->finished, name))
        end_round(split, at);
    split->running = g_strdup(name);
}

static void read_result(Split *split, const OjbTkgLine *said, const char *end)
{
    const bool same = g_strcmp0(split->running, said->name) == 0;

    /* After its repeats, TKG gives one more result for all of them. */
    if (same && !said->repeat && split->repeats_done > 0) {
        split->started = false;
        split->unclaimed = end;
        end_variation(split, end);
        return;
    }
    /* An excerpt may have results without their first lines. */
    if (!same || (said->repeat && said->repeat <= split->repeats_done))
        start_variation(split, said->name, split->unclaimed);
    claim(split, end);
    if (said->repeat)
        split->repeats_done++;
    else
        end_variation(split, end);
}

static void read_host(Split *split, const char *line, const char *at)
{
    static OjbPattern form = {"^(?:Running on|Building remotely on) ([\\w.-]{1,100}+) (?:in |\\()|"
                              "^NODE_NAME=([\\w.-]{1,100}+)$"};
    char *host = ojb_pattern_find(&form, line);

    if (!host)
        return;
    if (!split->running && g_strcmp0(host, split->host) != 0)
        end_round(split, at);
    g_free(split->host);
    split->host = host;
}

static void read_line(Split *split, const char *line, const char *at, const char *end)
{
    static OjbPattern jenkins = {"^ITERATION: *\\d++/\\d++$"};
    const OjbTkgLine said = ojb_tkg_line_read(line);

    if (said.event == OJB_TKG_START) {
        start_variation(split, said.name, at);
        split->unclaimed = at;
        split->started = true;
    } else if (said.event == OJB_TKG_SUMMARY) {
        end_variation(split, at);
        split->unclaimed = end;
    } else if (said.event != OJB_TKG_NOTHING) {
        read_result(split, &said, end);
    } else if (g_str_has_prefix(line, "== ITERATION ")) {
        split->started = split->running != NULL;
    } else if (*line == 'I' && ojb_pattern_match(&jenkins, line, NULL)) {
        end_announced_round(split, at);
        for (unsigned i = split->round;
             i > 0 && g_array_index(split->iterations, OjbIteration, i - 1).last_round; i--)
            g_array_index(split->iterations, OjbIteration, i - 1).last_round = false;
        split->announced = true;
    } else if (*line && strchr("RBN", *line)) {
        read_host(split, line, at);
    }
}

/* The name that TKG prints for a target, or NULL if any test may belong to it. */
static const char *printed_name(const char *target)
{
    static OjbPattern group = {"^(?:(?:sanity|extended|special|dev)(?:\\.\\w++)*+|"
                               "functional|openjdk|system|external|perf|jck|)$"};

    if (!target)
        return NULL;
    /* People copy the target from `make _NAME`. */
    target += *target == '_';
    /* A test that has been excluded runs only under this prefix. */
    if (g_str_has_prefix(target, "disabled."))
        target += strlen("disabled.");
    return ojb_pattern_match(&group, target, NULL) ? NULL : target;
}

GArray *ojb_console_split(OjbOutput console, const char *target)
{
    g_autoptr(GHashTable) finished = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Split split = {.target = printed_name(target),
                   .iterations = g_array_new(FALSE, FALSE, sizeof(OjbIteration)),
                   .finished = finished,
                   .unclaimed = console.bytes};
    OjbHarnessLine line = {.rest = console};

    g_array_set_clear_func(split.iterations, iteration_clear);
    while (ojb_harness_line_next(&line))
        read_line(&split, line.text, line.start, line.rest.bytes);
    end_announced_round(&split, console.bytes + console.size);
    g_free(split.host);
    return split.iterations;
}

GString *ojb_iteration_text(const OjbIteration *iteration)
{
    GString *text = g_string_new(NULL);

    for (unsigned i = 0; i < iteration->pieces->len; i++) {
        const OjbOutput piece = g_array_index(iteration->pieces, OjbOutput, i);

        g_string_append_len(text, piece.bytes, (gssize)piece.size);
    }
    return text;
}
