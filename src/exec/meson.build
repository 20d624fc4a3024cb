core_sources += files(
  'brood.c', 'capture.c', 'jenkins.c', 'jenkins_client.c', 'jenkins_console.c', 'jenkins_outcome.c',
  'jenkins_parameters.c', 'jenkins_ticket.c', 'job.c', 'local.c', 'minder.c', 'result.c', 'slurm.c',
  'slurm_node.c', 'slurm_queue.c',
)
