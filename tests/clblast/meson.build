# With no CLBlast behind it, as on Windows, whose programs name the DLL of each function.
if is_windows
  alone = executable(
    'clblast-alone', 'layer_test.c',
    link_with: clblast_layer,
    dependencies: test_dependencies,
  )
  test('clblast-alone', alone, suite: 'device', kwargs: test_defaults)
endif
if meson.is_cross_build() or is_windows
  subdir_done()
endif

real_clblast = dependency('clblast')
client = {
  'dependencies': [real_clblast, test_dependencies, cc.find_library('dl')],
}

# Meson puts `link_with` ahead of the dependencies.
linked = executable('clblast-linked', 'layer_test.c', link_with: clblast_layer, kwargs: client)
test('clblast-linked', linked, suite: 'clblast', kwargs: test_defaults)
test('clblast-threads', linked, args: 'threads_*', suite: 'threads', kwargs: test_defaults)

test(
  'clblast-preloaded', find_program('env'),
  args: [
    'LD_PRELOAD=' + clblast_layer.full_path(),
    executable('clblast-unaware', 'layer_test.c', kwargs: client),
    'loading_*',
  ],
  depends: clblast_layer,
  suite: 'clblast',
  kwargs: test_defaults,
)

test(
  'clblast-reloaded', executable('clblast-reloaded', 'reload_test.c', kwargs: client),
  args: clblast_layer,
  suite: 'clblast',
  kwargs: test_defaults,
)

# The real CLBlast compiles its kernels before it checks a call, which takes long.
test(
  'clblast-status',
  executable('clblast-status', 'status_test.c', link_with: clblast_layer, kwargs: client),
  suite: 'clblast',
  kwargs: test_defaults,
)
test(
  'peer-status',
  executable('peer-status', 'status_test.c', kwargs: client),
  args: clblast_layer,
  suite: 'peer',
  kwargs: test_defaults,
)

if add_languages('cpp', native: false, required: get_option('tests').enabled())
  cpp_client = executable(
    'clblast-cpp', 'cpp_test.cpp', 'driver.c',
    cpp_args: '-DCL_TARGET_OPENCL_VERSION=120',
    override_options: ['cpp_std=c++14'],
    export_dynamic: true,
    kwargs: client,
  )
  test(
    'clblast-cpp', find_program('env'),
    args: ['LD_PRELOAD=' + clblast_layer.full_path(), cpp_client],
    depends: clblast_layer,
    suite: 'clblast',
    kwargs: test_defaults,
  )
  test('peer-cpp', cpp_client, args: 'any_*', suite: 'peer', kwargs: test_defaults)
endif

foreach name, settings : {
  'clblast-log': ['clblast', 'Log'],
  'clblast-pyclblast': ['clblast', 'Pyclblast.test_preloaded'],
  'clblast-tuner': ['slow', 'Tuner'],
  'peer-pyclblast': ['peer', 'Pyclblast.test_alone'],
}
  test(
    name, system_python,
    args: ['-B', files('clients_test.py'), clblast_layer, settings[1]],
    suite: settings[0],
    kwargs: test_defaults,
  )
endforeach
