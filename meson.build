project(
  'tilewright', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DCL_TARGET_OPENCL_VERSION=120',
  '-DTW_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow',
  language: 'c',
)

subdir('templates')
subdir('src')
subdir('tools')
subdir('examples')
subdir('tests')
