library_sources += files(
  'error.c',
  'file.c',
  'lines.c',
  'paths.c',
  'text.c',
)
