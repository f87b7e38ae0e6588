retarget = executable('retarget', 'retarget.c', dependencies: internal)

# Each exits with 77, a skip, where the system offers no package of its compiler.
foreach name, programs : {
  'amd': [], 'intel': [], 'nvidia': [retarget], 'portable': [], 'spills': [],
}
  arguments = ['-B', files(name + '_test.py'), command, programs]
  test('targets-' + name, system_python, args: arguments, suite: 'targets', kwargs: test_defaults)
  if name in ['amd', 'nvidia', 'spills']
    test('targets-' + name + '-full', system_python, args: arguments, kwargs: full_test_defaults)
  endif
endforeach
