project(
  'tilewright', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: [
    'buildtype=debugoptimized',
    'c_std=c11',
    'default_library=both',
    'warning_level=2',
  ],
)

cc = meson.get_compiler('c')
is_windows = host_machine.system() == 'windows'
add_project_arguments(
  is_windows ? ['-D_USE_MATH_DEFINES', '-D_WIN32_WINNT=0x0A00'] : '-D_GNU_SOURCE',
  '-DCL_TARGET_OPENCL_VERSION=120',
  '-DTW_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wno-missing-field-initializers',  # tables leave out their trailing zeros
    '/experimental:c11atomics',
    '/Zc:preprocessor',
  ),
  language: 'c',
)

if is_windows
  # A driver's compiler recurses deeply, and the threads of a CPU's driver take this size too.
  # With libgcc inside them, the DLLs need no others but those of Windows and OpenCL.
  add_project_link_arguments(
    cc.get_argument_syntax() == 'msvc' ? '/STACK:8388608' : ['-Wl,--stack,8388608', '-static-libgcc'],
    language: 'c',
  )
endif

# A wheel carries xxHash and Jansson inside it.
if get_option('wheel')
  add_project_arguments('-DXXH_INLINE_ALL', language: 'c')
endif

cmocka = dependency('cmocka', required: get_option('tests').disable_auto_if(meson.is_subproject()))
wanted = {}
foreach part : ['command', 'clblast', 'examples']
  wanted += {part: get_option(part).disable_auto_if(meson.is_subproject()).allowed()}
endforeach

subdir('platform')
subdir('templates')
subdir('src')
if get_option('wheel') or get_option('python') != ''
  subdir('python')
endif
if get_option('wheel')
  subdir('tools')
  subdir_done()
endif
subdir('src/package')
if wanted['clblast']
  subdir('src/clblast')
endif
if wanted['command']
  subdir('tools')
endif
if wanted['command'] and wanted['examples']
  subdir('examples')
endif
if wanted['command'] and wanted['examples'] and wanted['clblast'] and cmocka.found()
  subdir('tests')
  if get_option('python') != ''
    subdir('tests/python')
  endif
elif get_option('tests').enabled()
  error('The tests need the options command, clblast and examples.')
endif
