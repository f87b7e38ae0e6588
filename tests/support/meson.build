support_library = static_library(
  'test-support',
  files(
    'complex_case.c', 'device.c',
    'formats.c',
    'ggml_formats.c',
    'harness.c',
    'host_case.c',
    'in_panels.c',
    'known_answer.c',
    'picked_case.c',
    'reference.c',
    'scratch.c',
  ),
  dependencies: internal,
)
support = declare_dependency(
  link_with: support_library,
  include_directories: include_directories('.'),
  dependencies: internal,
)
