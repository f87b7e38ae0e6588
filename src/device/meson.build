library_sources += files(
  'profile.c',
  'profile_builtin.c',
)
