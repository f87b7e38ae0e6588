foreach name, suite : {
  'device': 'device',
  'explain': 'unit',
  'fit': 'device',
  'output': 'device',
  'run': 'device',
  'usage': 'unit',
}
  test(
    'command-' + name, system_python,
    args: ['-B', files(name + '_test.py'), command],
    suite: suite,
    kwargs: test_defaults,
  )
endforeach
