# What `tilewright explain` builds on. Only inspect.h joins the public headers on the command's path.
inspect = declare_dependency(
  link_with: static_library('inspect', 'inspect.c', dependencies: internal, build_by_default: false),
  include_directories: [public_includes, include_directories('.')],
  dependencies: library_dependencies,
)
