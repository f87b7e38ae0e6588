library_sources += files(
  'codec.c',
  'config.c',
  'config_keys.c',
  'dtype.c',
  'ggml.c',
  'host_check.c',
  'host_data.c',
  'problem.c',
  'profile.c',
  'profile_builtin.c',
  'region.c',
  'workload.c',
)
