library_sources += files(
  'facts.c',
  'profile.c',
  'profile_file.c',
)
