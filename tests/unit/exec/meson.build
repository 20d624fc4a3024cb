unit_tests += {'exec': files('exec.c'), 'slurm': files('slurm.c')}
