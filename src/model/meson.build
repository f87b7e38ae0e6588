library_sources += files(
  'dtype.c',
)
