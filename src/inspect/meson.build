# What the command builds on: the public headers and inspect.h. No other is on its include path.
inspect = declare_dependency(
  link_with: static_library('inspect', 'inspect.c', dependencies: internal, build_by_default: false),
  include_directories: [public_includes, include_directories('.')],
  dependencies: library_dependencies,
)
