slots_library = static_library(
  'test-slots',
  files('combination.c', 'oclgrind.c', 'run_trial.c'),
  dependencies: support,
)
slots = declare_dependency(link_with: slots_library, dependencies: support)

if not is_windows
  executable('slots-sweep', 'sweep.c', dependencies: slots)
endif
