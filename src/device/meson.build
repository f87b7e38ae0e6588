library_sources += files(
  'facts.c',
  'profile.c',
  'profile_builtin.c',
)
