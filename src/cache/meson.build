library_sources += files(
  'disk.c',
  'key.c',
  'tuning.c',
  'tuning_entry.c',
)
