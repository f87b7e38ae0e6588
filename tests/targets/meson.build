# Each exits with 77, a skip, where its compiler is missing.
foreach name : ['amd', 'intel', 'nvidia', 'portable']
  test(
    'targets-' + name, find_program('python3'),
    args: ['-B', files(name + '_test.py'), command],
    suite: 'targets',
    kwargs: test_defaults,
  )
endforeach
