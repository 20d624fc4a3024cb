check = dependency('check', required: false, include_type: 'system')
if check.found()
  subdir('unit')
endif
subdir('bench')
subdir('fuzz')
subdir('faults')
