print_kernel = executable('print-kernel', 'print_kernel.c', dependencies: internal)

arguments = ['-B', files('dumps_test.py'), command, print_kernel]
test('generate-dumps', system_python, args: arguments, suite: 'targets', kwargs: test_defaults)
test('generate-dumps-full', system_python, args: arguments, kwargs: full_test_defaults)
