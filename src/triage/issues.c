/* GitHub issues as reports. Anyone can write one, so only what trusted people wrote is read. */

#include "bot.h"

#include "ojbisect/base/signals.h"
#include "ojbisect/base/text.h"

#define REQUESTS_FOR_COMMENTS 30
/* GitHub does not promise that editing a comment marks its issue as updated. */
#define REREAD_SECONDS (7 * 86400)

/*
 * Quoted lines are blanked, since a trusted person may quote an untrusted one. Line numbers stay.
 */
static char *without_quotes(const char *body)
{
    g_autoptr(GRegex) quote = g_regex_new("^ {0,3}> .*", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);

    return g_regex_replace_literal(quote, body, -1, 0, "", 0, NULL);
}

static OjbIssueFacts *read_trusted(const OjbBot *bot, const OjbGithubIssue *issue, int64_t ours)
{
    g_autoptr(OjbIssueReader) reader = ojb_issue_reader_new();
    const bool trusted = ojb_bot_trusts(bot, &issue->opening);

    ojb_issue_reader_add(reader, "title", trusted ? issue->title : "Issue");
    if (trusted)
        ojb_issue_reader_add(reader, "body", issue->opening.body);
    for (unsigned i = 0; i < issue->comments->len; i++) {
        const OjbGithubPost *comment = g_ptr_array_index(issue->comments, i);

        /* Our own comment has ranges in it, which would start another hunt. */
        if (comment->id == ours || ojb_comment_is_marked(comment->body) ||
            !ojb_bot_trusts(bot, comment))
            continue;
        g_autofree char *source = g_strdup_printf("comment %u", i + 1);
        g_autofree char *text = without_quotes(comment->body);
        ojb_issue_reader_add(reader, source, text);
    }
    return ojb_issue_reader_finish(reader);
}

static bool is_current(const json_t *memory, const OjbGithubIssue *issue)
{
    const double age =
        (double)g_get_real_time() / G_USEC_PER_SEC - ojb_json_get_number(memory, "read");

    return g_strcmp0(ojb_json_get_text(memory, "updated"), issue->opening.updated) == 0 &&
           json_array_size(json_object_get(memory, "comments")) == issue->comment_count &&
           age < REREAD_SECONDS;
}

/* Sets *postponed, and reads nothing, if that would use up the requests that comments need. */
static bool add_comments(OjbBot *bot, OjbGithubIssue *issue, const char *name, bool *postponed,
                         GError **error)
{
    if (issue->comment_count == 0)
        return true;
    g_autoptr(json_t) memory = ojb_bot_recall(bot, OJB_MEMORY_ISSUE, name, error);
    if (!memory)
        return false;
    if (!is_current(memory, issue)) {
        *postponed = ojb_http_requests_left(bot->github.http, bot->github.api) <=
                     (bot->post ? REQUESTS_FOR_COMMENTS : 0);
        if (*postponed)
            return true;
        json_t *comments = ojb_github_comments(&bot->github, issue->number, error);
        if (!comments)
            return false;
        json_object_set_new(memory, "comments", comments);
        json_object_set_new(memory, "updated", json_string(issue->opening.updated));
        json_object_set_new(memory, "read", json_integer(g_get_real_time() / G_USEC_PER_SEC));
        if (!ojb_bot_remember(bot, OJB_MEMORY_ISSUE, name, memory, error))
            return false;
    }
    ojb_github_issue_set_comments(issue, json_object_get(memory, "comments"));
    return true;
}

static bool read_report(const OjbBot *bot, const OjbGithubIssue *issue, OjbCase *item,
                        GError **error)
{
    g_autoptr(json_t) memory = ojb_bot_recall(bot, OJB_MEMORY_COMMENT, item->name, error);
    const json_t *ours = json_object_get(memory, "id");

    if (!memory)
        return false;
    item->report = read_trusted(bot, issue, ours ? json_integer_value(ours) : -1);
    if (!ojb_bot_trusts(bot, &issue->opening) && item->report->ranges->len == 0) {
        g_clear_pointer(&item->report, ojb_issue_free);
        ojb_case_set_status(item, OJB_CASE_PASSED_OVER,
                            "its author '%s' is not trusted, and no trusted comment names commits",
                            issue->opening.author);
    }
    return true;
}

/* Returns false if the issue has to wait for the next pass. */
static bool read_issue(OjbBot *bot, OjbGithubIssue *issue)
{
    g_autofree char *name = g_strdup_printf("%s#%u", bot->github.repo, issue->number);
    g_autoptr(GError) cause = NULL;
    bool postponed = false;
    const bool whole = add_comments(bot, issue, name, &postponed, &cause);

    if (postponed)
        return false;
    OjbCase *item = ojb_case_add(bot->pass, OJB_SOURCE_GITHUB, name, issue->opening.url);
    item->issue = issue->number;
    if (!whole || !read_report(bot, issue, item, &cause))
        ojb_case_set_status(item, OJB_CASE_FAILED, "%s", cause->message);
    return true;
}

static bool forget_closed(const OjbBot *bot, GError **error)
{
    g_autoptr(json_t) issues = ojb_store_recall_all(bot->store, OJB_MEMORY_ISSUE, error);
    const char *key = NULL;
    json_t *memory = NULL;

    json_object_foreach(issues, key, memory) {
        if (!ojb_case_find(bot->pass, OJB_SOURCE_GITHUB, key + strlen(OJB_MEMORY_ISSUE)) &&
            !ojb_store_remember(bot->store, key, NULL, error))
            return false;
    }
    return issues != NULL;
}

bool ojb_bot_read_issues(OjbBot *bot, GError **error)
{
    unsigned waiting = 0;

    if (!bot->github.repo)
        return true;
    if (!ojb_bot_renew_token(bot, error))
        return false;
    g_autoptr(GPtrArray) listing = ojb_github_issues(
        &bot->github, (const char *const *)bot->recipe->triage.github_labels, error);
    if (!listing)
        return false;
    for (unsigned i = 0; i < listing->len; i++) {
        if (!ojb_signals_check(error))
            return false;
        waiting += !read_issue(bot, listing->pdata[i]);
    }
    if (waiting > 0)
        return ojb_fail_machine(error,
                                "GitHub's rate limit is nearly used up, so the next pass reads the "
                                "%u remaining issue%s",
                                waiting, ojb_text_plural(waiting));
    return forget_closed(bot, error);
}
