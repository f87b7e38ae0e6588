# Debian's NumPy belongs to the system's Python, whichever comes first on the path.
numpy_python = find_program('/usr/bin/python3', 'python3')

foreach name, suite : {'usage': 'unit', 'run': 'device', 'device': 'device'}
  test(
    'command-' + name, numpy_python,
    args: ['-B', files(name + '_test.py'), command],
    suite: suite,
    kwargs: test_defaults,
  )
endforeach
