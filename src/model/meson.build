library_sources += files(
  'config.c',
  'config_keys.c',
  'dtype.c',
  'problem.c',
  'profile.c',
  'profile_builtin.c',
  'region.c',
  'workload.c',
)
