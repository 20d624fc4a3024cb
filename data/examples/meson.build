install_data('ojbisect-triage.service', 'ojbisect-triage.timer', 'triage.Jenkinsfile', 'triage.cron',
  'triage-workflow.yml',
  install_dir: get_option('datadir') / 'doc/ojbisect/examples',
)
