shared_module('kill-at', 'kill_at.c', name_prefix: '', override_options: ['b_sanitize=none'],
  dependencies: cc.find_library('dl', required: false),
)
