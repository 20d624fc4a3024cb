#pragma once

/* A session for people and programs. Whatever came from a user or a log stays text. */

#include "ojbisect/render/document.h"
#include "ojbisect/render/summary.h"

/* The result document, as docs/json.md describes it. */
json_t *ojb_render_json(const OjbSummary *summary);
/* The answer or the state of the search, and what to do next, for a terminal. */
char *ojb_render_result(const OjbSummary *summary);
/* A comparison of counts alone, as text and as members of a JSON object. */
char *ojb_render_comparison(const OjbCompareResult *counts, double confidence);
void ojb_render_comparison_into(json_t *object, const OjbCompareResult *counts, double confidence);
/* The result in one line. */
char *ojb_render_headline(const OjbSummary *summary);

/* The result with all its evidence. */
char *ojb_render_text(const OjbSummary *summary);
json_t *ojb_render_report_json(const OjbSummary *summary);

/* What only the process that works on a session knows. */
typedef struct {
    const char *step;  /* what it is doing, or NULL if it has stopped */
    double expected;   /* the seconds that this stage may still take, or NAN */
    const char *error; /* what stopped it, or NULL */
} OjbActivity;

/*
 * One page that loads nothing and runs no script. With a step, it reloads. `activity` may be NULL.
 */
char *ojb_render_html(const OjbSummary *summary, const OjbActivity *activity);

typedef enum {
    OJB_AUDIENCE_LOCAL,
    OJB_AUDIENCE_PUBLIC, /* cannot see this machine: no logs, folders or session commands */
} OjbAudience;

/* In bytes. It leaves a caller room for words of its own within GitHub's 65,536 characters. */
#define OJB_MARKDOWN_LIMIT 60000

/* The same report for an issue. It mentions nobody, and links only to the repositories. */
char *ojb_render_markdown(const OjbSummary *summary, OjbAudience audience);
/* Any text as one line of Markdown that is only text. */
char *ojb_render_markdown_text(const char *text);

/* Every build, run and entry, the oldest first. */
char *ojb_render_log(const OjbSummary *summary);
json_t *ojb_render_log_json(const OjbSummary *summary);

/* A session in the list of sessions. The first of the rows starts their table. */
json_t *ojb_render_listing_json(const OjbSummary *summary);
void ojb_render_listing_row(OjbDoc *doc, const OjbSummary *summary);
/* The row of a session that cannot be read. */
void ojb_render_unreadable_row(OjbDoc *doc, unsigned id, const char *why);

/* A suspect, as the JSON of results names it. */
json_t *ojb_render_suspect_json(const OjbTimeline *timeline, const OjbSuspect *suspect);
/* Adds a table of the first `count` of `suspects`, which are OjbSuspect. */
void ojb_render_suspects(OjbDoc *doc, const OjbTimeline *timeline, const GArray *suspects,
                         unsigned count);
