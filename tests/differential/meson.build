differential_parts = declare_dependency(
  link_with: static_library(
    'test-differential',
    files(
      'bound.c', 'call.c', 'config.c', 'epilogues.c', 'finish.c', 'judge.c', 'outcomes.c', 'run.c',
      'subject.c', 'sums.c', 'tally.c', 'values.c',
    ),
    dependencies: support,
  ),
  dependencies: support,
)

# Its workers are copies of the process.
if is_windows
  subdir_done()
endif
differential = executable('differential', 'main.c', 'workers.c', dependencies: differential_parts)

# Each kind of product once.
test(
  'differential', differential,
  args: ['--seed', '1', '--kernels', '9', '--cases', '16'],
  suite: 'sweep',
  priority: 1,
  kwargs: test_defaults,
)
test(
  'differential-full', differential,
  args: ['--seed', '2', '--kernels', '64'],
  kwargs: full_test_defaults + {'timeout': 1200},
)
