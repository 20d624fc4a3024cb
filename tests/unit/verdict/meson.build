unit_tests += {
  'harness': files('harness.c'),
  'judge': files('judge.c'),
  'symptom': files('symptom.c'),
}
