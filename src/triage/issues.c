/* GitHub issues as reports. Anyone can write one, so only what trusted people wrote is read. */

#include "bot.h"

#include "ojbisect/base/signals.h"

/* To quote somebody in a reply is not to vouch for them. Lines keep their numbers. */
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

static bool read_issue(OjbBot *bot, OjbCase *item, GError **error)
{
    g_autoptr(json_t) memory = ojb_bot_recall(bot, OJB_MEMORY_COMMENT, item->name, error);
    g_autoptr(OjbGithubIssue) issue =
        memory ? ojb_github_issue(&bot->github, item->issue, error) : NULL;

    if (!issue)
        return false;
    const json_t *ours = json_object_get(memory, "id");
    item->report = read_trusted(bot, issue, ours ? json_integer_value(ours) : -1);
    if (!ojb_bot_trusts(bot, &issue->opening) && item->report->ranges->len == 0) {
        g_clear_pointer(&item->report, ojb_issue_free);
        ojb_case_set_status(item, OJB_CASE_PASSED_OVER,
                            "its author '%s' is not trusted, and no trusted comment names commits",
                            issue->opening.author);
    }
    return true;
}

bool ojb_bot_read_issues(OjbBot *bot, GError **error)
{
    if (!bot->github.repo)
        return true;
    g_autoptr(GPtrArray) listing = ojb_github_issues(
        &bot->github, (const char *const *)bot->recipe->triage.github_labels, error);

    if (!listing)
        return false;
    for (unsigned i = 0; i < listing->len && !ojb_signals_caught(); i++) {
        const OjbGithubIssue *listed = g_ptr_array_index(listing, i);
        g_autofree char *name = g_strdup_printf("%s#%u", bot->github.repo, listed->number);
        OjbCase *item = ojb_case_add(bot->pass, OJB_SOURCE_GITHUB, name, listed->opening.url);
        g_autoptr(GError) cause = NULL;

        item->issue = listed->number;
        if (!read_issue(bot, item, &cause))
            ojb_case_set_status(item, OJB_CASE_FAILED, "%s", cause->message);
    }
    return true;
}
