foreach name, program : examples
  suites = name == 'network' ? ['docs', 'slow'] : ['docs']
  test('example-' + name, program, suite: suites, kwargs: test_defaults)
endforeach
test('example-standalone', standalone, args: dumped_kernel, suite: 'docs', kwargs: test_defaults)
test(
  'manual', system_python,
  args: [files('manual_test.py'), meson.project_build_root() / 'src', cc.cmd_array()],
  suite: 'docs',
  kwargs: test_defaults,
)
