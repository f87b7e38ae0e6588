library_sources += files(
  'facts.c',
  'profile.c',
)
