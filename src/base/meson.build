library_sources += files(
  'error.c',
  'file.c',
  'lines.c',
  'text.c',
)
