#pragma once

/* A trial of two builds, carried out by the runner. */

#include "../hunter.h"

#include "ojbisect/search/trial.h"

/* The question of a trial of these two, which are indexed by OjbSide. Any stage can reuse it. */
char *ojb_pair_question(const OjbRunSpec sides[2]);
/* Adds the stored evidence to a trial that has none. */
OJB_MUST_CHECK bool ojb_pair_recall(const OjbHunter *hunter, const OjbRunSpec sides[2],
                                    OjbTrial *trial, GError **error);
/* The same, and then drives the trial to its end, unless the budget runs out. */
OJB_MUST_CHECK bool ojb_pair_run(const OjbHunter *hunter, const OjbRunSpec sides[2],
                                 GStrv blind_hosts, OjbTrial *trial, GError **error);

/*
 * For the later stages: a trial of clean builds of two candidates, at the rates that the hunter
 * knows. *outcome is RUNNING if the budget ran out.
 */
OJB_MUST_CHECK bool ojb_pair_try(const OjbHunter *hunter, const OjbCandidate *passing,
                                 const OjbCandidate *failing, OjbTrialOutcome *outcome,
                                 GError **error);
