core_sources += files(
  'advice.c', 'answer.c', 'chart.c', 'counts.c', 'document.c', 'findings.c', 'headline.c', 'html.c',
  'journal.c', 'json.c', 'markdown.c', 'page.c', 'phrases.c', 'report.c', 'summary.c', 'tables.c',
  'terminal.c',
)
core_sources += gnome.compile_resources('report-style', '../../data/report/resources.xml',
  source_dir: '../../data/report',
  c_name: 'ojb_report_style',
)
