# All that differs between systems. Each header here has its code in posix/ and in windows/.
if is_windows
  system_family = 'windows'
  parts = ['api', 'strings']
  platform_dependencies = []
  program_dependencies = [cc.find_library('shell32')]
else
  system_family = 'posix'
  parts = ['exit', 'places', 'replacement']
  platform_dependencies = [dependency('threads'), cc.find_library('m')]
  program_dependencies = [cc.find_library('dl')]
endif

platform_sources = []
foreach part : parts + ['clock', 'file_lock', 'files', 'system', 'threads', 'writing']
  platform_sources += files(system_family / part + '.c')
endforeach

# What only the command and the CLBlast layer need. It builds on the library's part.
program_sources = []
foreach part : ['children', 'console', 'libraries', 'outputs']
  program_sources += files(system_family / part + '.c')
endforeach
program_platform = declare_dependency(
  link_with: static_library(
    'platform', program_sources,
    include_directories: '..',
    gnu_symbol_visibility: 'hidden',
    pic: true,
    build_by_default: false,
  ),
  include_directories: '..',
  dependencies: program_dependencies,
)
