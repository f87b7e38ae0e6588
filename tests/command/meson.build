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

# A sanitized library does not load into Python, so this is in a suite that those runs leave out.
gguf_arguments = ['-B', files('gguf_test.py'), command, tilewright_library]
test('command-gguf', system_python, args: gguf_arguments, suite: 'sweep', kwargs: test_defaults)
test('command-gguf-full', system_python, args: gguf_arguments, kwargs: full_test_defaults)
