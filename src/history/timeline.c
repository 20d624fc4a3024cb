#include "ojbisect/history/timeline.h"

#include "git.h"

static void line_clear(OjbLine *line)
{
    for (unsigned i = 0; i < line->length; i++) {
        g_free(line->steps[i].commit);
        g_free(line->steps[i].head);
        g_free(line->steps[i].subject);
    }
    g_free(line->steps);
    g_free(line->component);
    g_free(line->web);
    g_free(line->start);
}

void ojb_timeline_free(OjbTimeline *timeline)
{
    if (!timeline)
        return;
    for (unsigned i = 0; i < timeline->n_lines; i++)
        line_clear(&timeline->lines[i]);
    g_free(timeline->lines);
    g_free(timeline->order);
    ojb_candidate_free(timeline->end);
    g_strfreev(timeline->dated);
    g_free(timeline);
}

const char *ojb_line_head(const OjbLine *line, unsigned position)
{
    g_assert(position <= line->length);
    return position == 0 ? line->start : line->steps[position - 1].head;
}

int ojb_line_find(const OjbLine *line, const char *commit)
{
    const size_t digits = strlen(commit);
    int found = -1;

    if (!ojb_sha_like(commit))
        return -1;
    for (unsigned position = 0; position <= line->length; position++) {
        if (g_ascii_strncasecmp(ojb_line_head(line, position), commit, digits) != 0)
            continue;
        if (found >= 0)
            return -1;
        found = (int)position;
    }
    return found;
}

static char *page(const OjbLine *line, const char *kind, const char *name)
{
    return line->web ? g_build_path("/", line->web, kind, name, NULL) : NULL;
}

char *ojb_line_pull_request_url(const OjbLine *line, const OjbStep *step)
{
    g_autofree char *number = g_strdup_printf("%u", step->pull_request);

    return step->pull_request ? page(line, "pull", number) : NULL;
}

char *ojb_line_commit_url(const OjbLine *line, const char *commit)
{
    return page(line, "commit", commit);
}

char *ojb_line_compare_url(const OjbLine *line, unsigned from, unsigned to)
{
    /* The page lists what its second commit adds, so a stretch that only removes is turned. */
    const bool turned = from < to && line->steps[to - 1].removes;
    g_autofree char *ends = g_strconcat(ojb_line_head(line, turned ? to : from), "...",
                                        ojb_line_head(line, turned ? from : to), NULL);

    return page(line, "compare", ends);
}

OjbPoint ojb_timeline_end(const OjbTimeline *timeline)
{
    OjbPoint end = {0};

    for (unsigned i = 0; i < timeline->n_lines; i++)
        end.at[i] = timeline->lines[i].length;
    return end;
}

unsigned ojb_point_distance(const OjbPoint *a, const OjbPoint *b)
{
    unsigned steps = 0;

    for (unsigned i = 0; i < OJB_MAX_CHAINS; i++)
        steps += MAX(a->at[i], b->at[i]) - MIN(a->at[i], b->at[i]);
    return steps;
}

unsigned ojb_point_depth(const OjbPoint *point)
{
    return ojb_point_distance(point, &(OjbPoint){0});
}

OjbCandidate *ojb_timeline_candidate(const OjbTimeline *timeline, const OjbPoint *point)
{
    OjbCandidate *candidate = ojb_candidate_copy(timeline->end);

    for (unsigned i = 0; i < timeline->n_lines; i++)
        ojb_candidate_set(candidate, timeline->lines[i].component,
                          ojb_line_head(&timeline->lines[i], point->at[i]));
    return candidate;
}

OjbPoint ojb_timeline_point_of(const OjbTimeline *timeline, unsigned line, unsigned position)
{
    OjbPoint point = {0};

    for (unsigned i = 0; i < timeline->length && point.at[line] < position; i++)
        point.at[timeline->order[i]]++;
    return point;
}

OjbSearch *ojb_timeline_search(const OjbTimeline *timeline, const OjbProblem *problem)
{
    g_autofree double *weights = g_new(double, timeline->length);
    OjbChain chains[OJB_MAX_CHAINS] = {0};
    OjbProblem whole = *problem;
    double *next = weights;

    for (unsigned i = 0; i < timeline->n_lines; i++) {
        const OjbLine *line = &timeline->lines[i];

        chains[i] =
            (OjbChain){.length = line->length, .weights = next, .needs_build = line->needs_build};
        for (unsigned k = 0; k < line->length; k++)
            *next++ = line->steps[k].weight;
    }
    whole.chains = chains;
    whole.n_chains = timeline->n_lines;
    whole.timeline = timeline->order;
    return ojb_search_new(&whole);
}
