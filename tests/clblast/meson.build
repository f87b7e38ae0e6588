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

foreach name, layer : {'clblast-status': clblast_layer, 'clblast-status-of-the-real-one': []}
  program = executable(name, 'status_test.c', link_with: layer, kwargs: client)
  test(name, program, suite: 'clblast', kwargs: test_defaults)
endforeach
