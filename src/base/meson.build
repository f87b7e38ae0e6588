library_sources += files(
  'error.c',
  'file.c',
  'file_lock.c',
  'lines.c',
  'paths.c',
  'sized_struct.c',
  'text.c',
)
