# The kernels that it loads call back into it. Its coroutines are beyond the sanitizers.
gate_model = executable(
  'gate-model', 'buffers.c', 'mbarrier.c', 'model.c', 'units.c',
  dependencies: cc.find_library('dl', required: false),
  export_dynamic: true,
  override_options: ['b_sanitize=none'],
)
arguments = ['-B', files('gates_test.py'), print_kernel, gate_model, cc.cmd_array()[-1]]
test('sync-gates', system_python, args: arguments, suite: 'targets', kwargs: test_defaults)
test('sync-gates-full', system_python, args: arguments, kwargs: full_test_defaults)
