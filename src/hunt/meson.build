core_sources += files(
  'belief.c', 'chase.c', 'culprit.c', 'grind.c', 'hunt.c', 'manual.c', 'manual_jenkins.c',
  'manual_locate.c', 'manual_log.c', 'metric.c', 'origin.c', 'plan.c', 'request.c', 'seen.c',
  'shelf.c', 'stage_commit.c', 'stage_handoff.c', 'stage_inside.c', 'stage_partner.c',
  'stage_revert.c', 'stale.c', 'summary.c',
)
