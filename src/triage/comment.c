/* Whose comments the bot believes, and its own one comment on an issue. */

#include "bot.h"

#include "ojbisect/base/process.h"
#include "ojbisect/base/secrets.h"
#include "ojbisect/base/text.h"
#include "ojbisect/render/render.h"

/* A random word follows the marker, so that we find our comment even if we never got its id. */
#define MARKER "<!-- ojbisect triage "

bool ojb_bot_trusts(const OjbBot *bot, const OjbGithubPost *post)
{
    for (char **login = bot->recipe->triage.trusted; *login; login++) {
        if (g_ascii_strcasecmp(*login, post->author) == 0)
            return true;
    }
    return ojb_text_index(post->association, OJB_ARGV("OWNER", "MEMBER", "COLLABORATOR")) >= 0;
}

bool ojb_comment_is_marked(const char *body)
{
    return g_str_has_prefix(body, MARKER);
}

/* A hunt that is shared may have run the test of another report. */
static void name_other_test(GString *text, const OjbCase *item, const OjbSummary *summary)
{
    const char *ours = summary->session->recipe->test.target;
    const OjbFact *theirs = item->report->tests->len ? item->report->tests->pdata[0] : NULL;

    if (ours && theirs && strcmp(ours, theirs->value) != 0)
        g_string_append_printf(text,
                               "Hunted with `%s`, which was reported to fail in the same way on "
                               "the same range.\n\n",
                               ours);
}

static void name_nights(GString *text, const OjbCaseNights *nights)
{
    if (!nights->job)
        return;
    g_autofree char *job = ojb_render_markdown_text(nights->job);

    /* GitHub would take a number after a hash sign for an issue. */
    g_string_append_printf(text,
                           "In %s, the test last passed in build %u and first failed in build %u.",
                           job, nights->last_pass, nights->first_failure);
    if (nights->good != nights->last_pass)
        g_string_append_printf(
            text, " It does not fail every time, so the range starts at build %u.", nights->good);
    g_string_append(text, "\n\n");
}

static bool all_are_confirmed(const GPtrArray *culprits)
{
    for (unsigned i = 0; i < culprits->len; i++) {
        if (!((const OjbCulprit *)culprits->pdata[i])->confirmed)
            return false;
    }
    return true;
}

static char *compose(const OjbCase *item, const OjbSummary *summary)
{
    g_autofree char *detail = ojb_render_markdown_text(item->detail);
    const bool names_commits = item->culprit && all_are_confirmed(summary->result->culprits);
    GString *text = g_string_new(NULL);

    name_nights(text, &item->nights);
    name_other_test(text, item, summary);
    if (item->status == OJB_CASE_UNFINISHED)
        g_string_append_printf(text, "**Bisecting:** %s.\n\n", detail);
    else if (item->status == OJB_CASE_NO_ANSWER)
        g_string_append_printf(text, "%s.\n\n", detail);
    else if (item->status == OJB_CASE_FOUND && !names_commits)
        g_string_append_printf(text, "**Found:** %s. The failure may have another cause too.\n\n",
                               detail);
    else if (item->status == OJB_CASE_DOUBTFUL)
        g_string_append_printf(text, "**Not confirmed:** %s.\n\n", detail);
    if (item->status == OJB_CASE_DOUBTFUL || summary->status == OJB_STATUS_AMBIGUOUS)
        g_string_append_printf(text,
                               "On the bot's machine, `ojbisect report %u` lists the suspects.\n\n",
                               item->session);
    if (names_commits) {
        g_autofree char *report = ojb_render_markdown(summary, OJB_AUDIENCE_PUBLIC);

        g_string_append_printf(text, "%s\n", report);
    }
    g_string_append_printf(text, "_ojbisect keeps this comment up to date (session %u)._",
                           item->session);
    return g_string_free(text, FALSE);
}

static char *marker_line(const json_t *memory)
{
    return g_strconcat(MARKER, ojb_json_get_text(memory, "word"), " -->", NULL);
}

/* The comment whose id we know, or else the one that we may have posted without hearing back. */
static const OjbGithubPost *find_remembered(const OjbGithubIssue *issue, const json_t *memory)
{
    const json_t *id = json_object_get(memory, "id");
    g_autofree char *marker = json_object_get(memory, "word") ? marker_line(memory) : NULL;

    for (unsigned i = 0; i < issue->comments->len; i++) {
        const OjbGithubPost *comment = g_ptr_array_index(issue->comments, i);

        if (id ? comment->id == json_integer_value(id)
               : marker && g_str_has_prefix(comment->body, marker))
            return comment;
    }
    return NULL;
}

/*
 * Finds our comment after the state folder was lost. Anyone can copy the marker, so the author must
 * fit too. An app cannot ask for its own name, but only the repository's owners can install one.
 */
static bool find_marked(const OjbBot *bot, const OjbGithubIssue *issue, const OjbGithubPost **ours,
                        GError **error)
{
    g_autofree char *login = NULL;

    for (unsigned i = 0; i < issue->comments->len && !*ours; i++) {
        const OjbGithubPost *comment = g_ptr_array_index(issue->comments, i);

        if (!ojb_comment_is_marked(comment->body))
            continue;
        if (!login)
            login = ojb_github_login(&bot->github, error);
        if (!login)
            return false;
        if (*login ? g_ascii_strcasecmp(login, comment->author) == 0
                   : ojb_github_post_is_by_app(comment))
            *ours = comment;
    }
    return true;
}

static bool says(const OjbGithubPost *comment, const char *text)
{
    const char *second_line = strchr(comment->body, '\n');

    return second_line && strcmp(second_line + 1, text) == 0;
}

static bool send(OjbBot *bot, OjbCase *item, const OjbGithubPost *ours, const char *body,
                 int64_t *id, GError **error)
{
    if (ours ? !ojb_github_comment_edit(&bot->github, ours->id, body, error)
             : !ojb_github_comment(&bot->github, item->issue, body, id, error))
        return false;
    item->comment = ours ? "edited" : "created";
    return true;
}

static bool update(OjbBot *bot, OjbCase *item, const OjbGithubIssue *issue, const char *text,
                   json_t *memory, GError **error)
{
    const OjbGithubPost *ours = find_remembered(issue, memory);

    if (!find_marked(bot, issue, &ours, error))
        return false;
    int64_t id = ours ? ours->id : 0;
    if (!ours || !json_object_get(memory, "word")) {
        g_autofree char *word = g_uuid_string_random();

        json_object_clear(memory);
        json_object_set_new(memory, "word", json_string(word));
        if (!ojb_bot_remember(bot, OJB_MEMORY_COMMENT, item->name, memory, error))
            return false;
    }

    g_autofree char *marker = marker_line(memory);
    g_autofree char *body = g_strconcat(marker, "\n", text, NULL);
    if (ours && says(ours, text))
        item->comment = "unchanged";
    else if (!send(bot, item, ours, body, &id, error))
        return false;
    json_object_set_new(memory, "id", json_integer(id));
    json_object_set_new(memory, "text", ojb_json_text(text));
    return ojb_bot_remember(bot, OJB_MEMORY_COMMENT, item->name, memory, error);
}

bool ojb_bot_comment(OjbBot *bot, OjbCase *item, const OjbSummary *summary, GError **error)
{
    g_autoptr(json_t) memory = ojb_bot_recall(bot, OJB_MEMORY_COMMENT, item->name, error);
    g_autofree char *composed = compose(item, summary);
    g_autofree char *text = ojb_secrets_hide(composed);

    if (!memory)
        return false;
    /*
     * An unchanged text needs no request. So a comment that somebody deleted stays deleted until
     * there is news.
     */
    if (g_strcmp0(ojb_json_get_text(memory, "text"), text) == 0) {
        item->comment = "unchanged";
        return true;
    }
    if (!ojb_bot_renew_token(bot, error))
        return false;
    /* The issue is read again, since the hunt may have taken hours. */
    g_autoptr(OjbGithubIssue) issue = ojb_github_issue(&bot->github, item->issue, error);
    return issue && (!issue->open || update(bot, item, issue, text, memory, error));
}
