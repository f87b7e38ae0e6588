foreach name, suite : {'usage': 'unit', 'explain': 'unit', 'run': 'device', 'device': 'device'}
  test(
    'command-' + name, system_python,
    args: ['-B', files(name + '_test.py'), command],
    suite: suite,
    kwargs: test_defaults,
  )
endforeach
