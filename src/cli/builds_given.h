#pragma once

/* The build that a command on one or two builds is given. */

#include "ojbisect/cli/result.h"

extern const OjbOption ojb_one_build_options[]; /* --at, --product and --build */

/* Reads NAME=SHA,NAME=SHA, and lists the nightlies in the recipe. `option` starts a message. */
OjbCandidate *ojb_cli_candidate(const OjbCli *cli, OjbRecipe *recipe, const char *option,
                                const char *text, GError **error);
/* The absolute path of a folder that the recipe's test can be run on. */
char *ojb_cli_product(const OjbRecipe *recipe, const char *folder, GError **error);
/* Sets the request's candidate or product, from --at or --product. */
OJB_MUST_CHECK bool ojb_cli_one_build(const OjbCli *cli, OjbRecipe *recipe,
                                      OjbSessionRequest *request, GError **error);
/* A label for that build, either of whose parts may be NULL. */
char *ojb_build_label(const OjbCandidate *candidate, const char *product);

/* The recipe, with the test of any --report. The report's symptom goes into the request. */
OjbRecipe *ojb_cli_reported_test(const OjbCli *cli, OjbSessionRequest *request, GError **error);
/* Stores a new session, runs it and prints its result. */
OJB_MUST_CHECK bool ojb_cli_start_session(OjbCli *cli, OjbSessionKind kind, const char *title,
                                          const OjbRecipe *recipe, const OjbSessionRequest *request,
                                          GError **error);
