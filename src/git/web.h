#pragma once

/* What GitHub adds to git: pages and pull requests. */

/* The text without the user names and passwords of its URLs. */
char *ojb_web_redact(const char *text);
/* The page with a clone URL's pull requests; NULL unless its host is a GitHub. */
char *ojb_web_address(const char *url);
/* The pull request that a commit's subject says it merges, or 0. */
unsigned ojb_web_pull_request(const char *subject);
