# What other projects see: the libraries, their headers, and the files that find them.
soversion = '0'
tilewright_library = library(
  'tilewright',
  objects: internal_library.extract_all_objects(recursive: false),
  dependencies: library_dependencies,
  version: meson.project_version(),
  soversion: soversion,
  install: true,
)
tilewright_dep = declare_dependency(
  link_with: tilewright_library,
  include_directories: public_includes,
  dependencies: opencl,
)
meson.override_dependency('tilewright', tilewright_dep)

install_subdir('../../include/tilewright', install_dir: get_option('includedir'))

import('pkgconfig').generate(
  tilewright_library,
  name: 'Tilewright',
  filebase: 'tilewright',
  description: 'Matrix multiplication for OpenCL, through kernels written at run time',
  requires: 'OpenCL',
)

# The CMake package finds the prefix from its own place, so that an installed tree can move.
cmake_dir = get_option('libdir') / 'cmake' / 'tilewright'
cmake_prefix = '${CMAKE_CURRENT_LIST_DIR}'
foreach unused : cmake_dir.split('/')
  cmake_prefix += '/..'
endforeach
if cmake_dir.startswith('/')
  cmake_prefix = get_option('prefix')
endif
foreach name : ['tilewright-config.cmake', 'tilewright-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    format: 'cmake@',
    configuration: {
      'VERSION': meson.project_version(),
      'SOVERSION': soversion,
      'INCLUDEDIR': cmake_prefix / get_option('includedir'),
      'LIBDIR': cmake_prefix / get_option('libdir'),
      'KINDS': get_option('default_library'),
    },
    install_dir: cmake_dir,
  )
endforeach
