# The package is the folder tilewright and the module _tilewright, which holds the whole library.
python = import('python').find_installation(get_option('python'))

binding_source = custom_target(
  input: ['write_binding.py', 'binding.h'],
  output: '_tilewright.c',
  depfile: '_tilewright.d',
  command: [
    python, '@INPUT@', '@OUTPUT@', '@DEPFILE@', cc.cmd_array(),
    '-I' + meson.project_source_root() / 'include',
    '-I' + meson.project_source_root() / 'src/inspect',
  ],
)
binding = python.extension_module(
  '_tilewright', binding_source,
  dependencies: [python.dependency(), inspect, internal],
  link_args: '-Wl,--exclude-libs,ALL',
  override_options: ['werror=false'],
  install: get_option('wheel'),
)

if get_option('wheel')
  install_subdir(
    'tilewright',
    exclude_directories: '__pycache__',
    install_dir: python.get_install_dir(pure: false),
    install_tag: 'python-runtime',
  )
endif
