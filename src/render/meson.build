core_sources += files(
  'advice.c', 'answer.c', 'counts.c', 'document.c', 'findings.c', 'headline.c', 'journal.c',
  'json.c', 'markdown.c', 'phrases.c', 'report.c', 'summary.c', 'tables.c', 'terminal.c',
)
