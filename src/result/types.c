/* The stored and printed form of results. docs/json.md describes what is printed. */

#include "ojbisect/result/result.h"

static const char *const revert_names[] = {"", "fixes", "still-fails", "conflicts", NULL};

/* clang-format off */
#define STAGE_NOTE(key, stage) \
    {key, offsetof(OjbCulprit, notes[stage]), OJB_MEMBER_TEXT, .internal = true}

const OjbStructType ojb_named_commit_type = OJB_STRUCT(OjbNamedCommit,
    OJB_MEMBER(OjbNamedCommit, component, TEXT),
    OJB_MEMBER(OjbNamedCommit, commit, TEXT),
    OJB_MEMBER(OjbNamedCommit, subject, TEXT),
    OJB_MEMBER(OjbNamedCommit, pull_request, COUNT, .optional = true),
    OJB_MEMBER(OjbNamedCommit, url, TEXT),
    OJB_MEMBER(OjbNamedCommit, fixes, FLAG));

const OjbStructType ojb_proof_side_type = OJB_STRUCT(OjbProofSide,
    OJB_MEMBER(OjbProofSide, build, TEXT),
    OJB_MEMBER(OjbProofSide, candidate, TEXT),
    OJB_MEMBER(OjbProofSide, score, NUMBER),
    OJB_MEMBER(OjbProofSide, score_low, NUMBER),
    OJB_MEMBER(OjbProofSide, score_high, NUMBER),
    OJB_MEMBER(OjbProofSide, tally, INLINE, &ojb_tally_type));

const OjbStructType ojb_culprit_proof_type = OJB_STRUCT(OjbCulpritProof,
    OJB_MEMBER(OjbCulpritProof, applied, FLAG),
    OJB_MEMBER(OjbCulpritProof, removed, FLAG),
    OJB_MEMBER(OjbCulpritProof, failing, POINTER, &ojb_proof_side_type),
    OJB_MEMBER(OjbCulpritProof, passing, POINTER, &ojb_proof_side_type));

const OjbStructType ojb_culprit_type = OJB_STRUCT(OjbCulprit,
    OJB_MEMBER(OjbCulprit, named, INLINE, &ojb_named_commit_type),
    OJB_MEMBER(OjbCulprit, asked, NUMBER, .internal = true),
    OJB_MEMBER(OjbCulprit, confirmed, FLAG),
    OJB_MEMBER(OjbCulprit, proof, POINTER, &ojb_culprit_proof_type),
    OJB_MEMBER(OjbCulprit, step, NUMBER),
    OJB_MEMBER(OjbCulprit, probability, NUMBER, .internal = true),
    OJB_MEMBER(OjbCulprit, failing, TEXT, .internal = true),
    OJB_MEMBER(OjbCulprit, passing, TEXT, .internal = true),
    OJB_MEMBER(OjbCulprit, bad, POINTER, &ojb_tally_type, .internal = true),
    OJB_MEMBER(OjbCulprit, good, POINTER, &ojb_tally_type, .internal = true),
    OJB_MEMBER(OjbCulprit, inner_commit, TEXT),
    OJB_MEMBER(OjbCulprit, inner_subject, TEXT),
    OJB_MEMBER(OjbCulprit, inner_submodule, TEXT),
    OJB_MEMBER(OjbCulprit, inner_confirmed, ANSWER),
    OJB_MEMBER(OjbCulprit, author, TEXT),
    OJB_MEMBER(OjbCulprit, date, TEXT),
    OJB_MEMBER(OjbCulprit, files, TEXTS, .optional = true),
    OJB_MEMBER(OjbCulprit, inner_files, TEXTS, .optional = true),
    OJB_MEMBER(OjbCulprit, notified, FLAG, .internal = true),
    OJB_MEMBER(OjbCulprit, needs, LIST, &ojb_named_commit_type, .optional = true),
    OJB_MEMBER(OjbCulprit, revert, ENUM, .names = revert_names),
    STAGE_NOTE("commit_note", OJB_STAGE_COMMIT),
    STAGE_NOTE("confirm_note", OJB_STAGE_CONFIRM),
    STAGE_NOTE("inside_note", OJB_STAGE_INSIDE),
    STAGE_NOTE("partner_note", OJB_STAGE_PARTNER),
    STAGE_NOTE("revert_note", OJB_STAGE_REVERT));

const OjbStructType ojb_handoff_result_type = OJB_STRUCT(OjbHandoffResult,
    OJB_MEMBER(OjbHandoffResult, manifest, TEXT),
    OJB_MEMBER(OjbHandoffResult, unfinished, FLAG, .internal = true),
    OJB_MEMBER(OjbHandoffResult, engine_status, INDEX),
    OJB_MEMBER(OjbHandoffResult, log, PATH),
    OJB_MEMBER(OjbHandoffResult, note, TEXT));

const OjbStructType ojb_metric_result_type = OJB_STRUCT(OjbMetricResult,
    OJB_MEMBER(OjbMetricResult, cut, NUMBER),
    OJB_MEMBER(OjbMetricResult, high_is_bad, FLAG),
    OJB_MEMBER(OjbMetricResult, creeps, FLAG, .internal = true),
    OJB_MEMBER(OjbMetricResult, note, TEXT));

const OjbStructType ojb_origin_ruling_type = OJB_STRUCT(OjbOriginRuling,
    OJB_MEMBER(OjbOriginRuling, points, TEXTS),
    OJB_MEMBER(OjbOriginRuling, all, FLAG),
    OJB_MEMBER(OjbOriginRuling, leader, TEXT));

const OjbStructType ojb_overruling_type = OJB_STRUCT(OjbOverruling,
    OJB_MEMBER(OjbOverruling, status, ENUM, .names = ojb_status_names),
    OJB_MEMBER(OjbOverruling, note, TEXT));

const OjbStructType ojb_jit_suspect_type = OJB_STRUCT(OjbJitSuspect,
    OJB_MEMBER(OjbJitSuspect, name, TEXT),
    OJB_MEMBER(OjbJitSuspect, probability, NUMBER));

const OjbStructType ojb_narrow_result_type = OJB_STRUCT(OjbNarrowResult,
    OJB_MEMBER(OjbNarrowResult, status, ENUM, .names = ojb_status_names),
    OJB_MEMBER(OjbNarrowResult, confidence, NUMBER),
    OJB_MEMBER(OjbNarrowResult, methods, TEXTS, .optional = true),
    OJB_MEMBER(OjbNarrowResult, faded, ANSWER),
    OJB_MEMBER(OjbNarrowResult, needs_aot, ANSWER),
    OJB_MEMBER(OjbNarrowResult, opt_level, TEXT),
    OJB_MEMBER(OjbNarrowResult, tier, INDEX),
    OJB_MEMBER(OjbNarrowResult, opt_index, INDEX),
    OJB_MEMBER(OjbNarrowResult, opt_name, TEXT),
    OJB_MEMBER(OjbNarrowResult, opt_sub_index, INDEX),
    OJB_MEMBER(OjbNarrowResult, transformation, TEXT),
    OJB_MEMBER(OjbNarrowResult, callee, TEXT),
    OJB_MEMBER(OjbNarrowResult, dlt, ANSWER),
    OJB_MEMBER(OjbNarrowResult, crashed_in, TEXT),
    OJB_MEMBER(OjbNarrowResult, suspects, LIST, &ojb_jit_suspect_type, .optional = true),
    OJB_MEMBER(OjbNarrowResult, good_log, PATH),
    OJB_MEMBER(OjbNarrowResult, bad_log, PATH),
    OJB_MEMBER(OjbNarrowResult, diff, PATH),
    OJB_MEMBER(OjbNarrowResult, disabling_avoids, ANSWER),
    OJB_MEMBER(OjbNarrowResult, reproduce, TEXT),
    OJB_MEMBER(OjbNarrowResult, variables, TEXT, .internal = true),
    OJB_MEMBER(OjbNarrowResult, script, PATH, .internal = true),
    OJB_MEMBER(OjbNarrowResult, replay, PATH, .internal = true),
    OJB_MEMBER(OjbNarrowResult, workaround, TEXT),
    OJB_MEMBER(OjbNarrowResult, note, TEXT));

const OjbStructType ojb_swap_result_type = OJB_STRUCT(OjbSwapResult,
    OJB_MEMBER(OjbSwapResult, files, TEXTS),
    OJB_MEMBER(OjbSwapResult, confidence, NUMBER),
    OJB_MEMBER(OjbSwapResult, release, TEXTS),
    OJB_MEMBER(OjbSwapResult, note, TEXT));

const OjbStructType ojb_result_type = OJB_STRUCT(OjbResult,
    OJB_MEMBER(OjbResult, search, ENUM, .names = ojb_status_names),
    OJB_MEMBER(OjbResult, out_of_budget, FLAG),
    OJB_MEMBER(OjbResult, unsettled, FLAG),
    OJB_MEMBER(OjbResult, overruled, POINTER, &ojb_overruling_type),
    OJB_MEMBER(OjbResult, warnings, TEXTS),
    OJB_MEMBER(OjbResult, focus, POINTER, &ojb_focus_type),
    OJB_MEMBER(OjbResult, setting, POINTER, &ojb_setting_type),
    OJB_MEMBER(OjbResult, provoking, POINTER, &ojb_provoking_type),
    OJB_MEMBER(OjbResult, isolate, POINTER, &ojb_isolate_result_type),
    OJB_MEMBER(OjbResult, compare, POINTER, &ojb_compare_result_type),
    OJB_MEMBER(OjbResult, failure, TEXTS, .optional = true),
    OJB_MEMBER(OjbResult, culprits, LIST, &ojb_culprit_type),
    OJB_MEMBER(OjbResult, handoff, POINTER, &ojb_handoff_result_type),
    OJB_MEMBER(OjbResult, symptom, POINTER, &ojb_symptom_type),
    OJB_MEMBER(OjbResult, crashed_in, TEXT),
    OJB_MEMBER(OjbResult, metric, POINTER, &ojb_metric_result_type),
    OJB_MEMBER(OjbResult, origin, POINTER, &ojb_origin_ruling_type),
    OJB_MEMBER(OjbResult, decided, NUMBER),
    OJB_MEMBER(OjbResult, confirming, FLAG),
    OJB_MEMBER(OjbResult, distrusts, FLAG),
    OJB_MEMBER(OjbResult, lapsed, FLAG),
    OJB_MEMBER(OjbResult, inputs, TEXT),
    OJB_MEMBER(OjbResult, test_inputs, TEXT),
    OJB_MEMBER(OjbResult, narrow, POINTER, &ojb_narrow_result_type),
    OJB_MEMBER(OjbResult, swap, POINTER, &ojb_swap_result_type));
/* clang-format on */
