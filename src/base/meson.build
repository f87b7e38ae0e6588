library_sources += files(
  'error.c',
  'file.c',
  'lines.c',
  'paths.c',
  'sized_struct.c',
  'text.c',
)
