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
foreach suite, layer : {'clblast': clblast_layer, 'peer': []}
  program = executable(suite + '-status', 'status_test.c', link_with: layer, kwargs: client)
  test(suite + '-status', program, suite: suite, kwargs: test_defaults)
endforeach
