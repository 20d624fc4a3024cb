#pragma once

/* Issues and comments through GitHub's REST API. `repo` is always "OWNER/NAME". */

#include "ojbisect/net/http.h"

/* An issue's opening text, or a comment. No string is NULL. */
typedef struct {
    int64_t id;
    char *author;
    char *association; /* OWNER, MEMBER, COLLABORATOR, CONTRIBUTOR, NONE and others */
    char *body;
    char *url; /* for people */
    char *updated;
} OjbGithubPost;

typedef struct {
    unsigned number;
    char *title;
    bool open;
    bool is_pull_request;
    GStrv labels;
    OjbGithubPost opening;
    unsigned comment_count;
    GPtrArray *comments; /* of OjbGithubPost, oldest first; empty in a listing */
} OjbGithubIssue;

void ojb_github_issue_free(OjbGithubIssue *issue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbGithubIssue, ojb_github_issue_free)

/* The API that the user configured: the recipe's, or for NULL $GITHUB_API_URL, or GitHub's own. */
const char *ojb_github_api(const char *configured);
/* Gives $GITHUB_TOKEN to ojb_github_api(configured). */
void ojb_http_add_github(OjbHttp *http, const char *configured);

/* A repository at an API. All is borrowed. */
typedef struct {
    OjbHttp *http;
    const char *api;
    const char *repo;
} OjbGithub;

/* With all its comments. */
OjbGithubIssue *ojb_github_issue(const OjbGithub *github, unsigned number, GError **error);
/* The open issues that have all the labels, newest first, without pull requests. */
GPtrArray *ojb_github_issues(const OjbGithub *github, const char *const *labels, GError **error);
/* The comments of a listed issue, as an array that can be stored. */
json_t *ojb_github_comments(const OjbGithub *github, unsigned number, GError **error);
/* Gives the issue the comments of such an array. */
void ojb_github_issue_set_comments(OjbGithubIssue *issue, const json_t *comments);
/* The login that the token belongs to. It is empty for the token of an app or of GitHub Actions. */
char *ojb_github_login(const OjbGithub *github, GError **error);
bool ojb_github_post_is_by_app(const OjbGithubPost *post);
/* GitHub refuses a body of over 65,536 characters. `id` may be NULL. */
OJB_MUST_CHECK bool ojb_github_comment(const OjbGithub *github, unsigned issue, const char *body,
                                       int64_t *id, GError **error);
OJB_MUST_CHECK bool ojb_github_comment_edit(const OjbGithub *github, int64_t id, const char *body,
                                            GError **error);

/* Where an issue's URL leads. */
typedef struct {
    char *api;
    char *repo;
    unsigned number;
} OjbGithubAddress;

void ojb_github_address_clear(OjbGithubAddress *address);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbGithubAddress, ojb_github_address_clear)

/* Reads the web or API URL of an issue or pull request on any host. False for other URLs. */
bool ojb_github_address_parse(const char *url, OjbGithubAddress *address);
