library_sources += files(
  'disk.c',
  'key.c',
)
