# What `tilewright fit` builds on. Only the folder with fit.h is on the command's include path.
fit = declare_dependency(
  link_with: static_library(
    'fit',
    'cholesky.c', 'constants.c', 'descent.c', 'outcome.c', 'samples.c',
    'survey.c', 'survey_file.c', 'timings.c',
    dependencies: internal,
    build_by_default: false,
  ),
  include_directories: [public_includes, include_directories('include')],
  dependencies: library_dependencies,
)
