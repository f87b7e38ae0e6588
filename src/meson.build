library_sources = []
foreach layer : [
  'base', 'problem', 'device', 'slots', 'reference', 'select', 'generate', 'cache', 'runtime',
  'api',
]
  subdir(layer)
endforeach

public_includes = include_directories('../include')
internal_includes = [public_includes, include_directories('.', '..')]
opencl = dependency('OpenCL')
library_dependencies = [opencl, dependency('libxxhash'), dependency('threads'), cc.find_library('m')]

# The tests link this, and may use internal headers.
internal_library = static_library(
  'tilewright-internal', library_sources,
  include_directories: internal_includes,
  dependencies: library_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
internal = declare_dependency(
  link_with: internal_library,
  include_directories: internal_includes,
  dependencies: library_dependencies,
)

subdir('inspect')
