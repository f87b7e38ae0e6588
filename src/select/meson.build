library_sources += files(
  'complete.c',
  'complete_loading.c',
  'complete_shape.c',
  'complete_stage.c',
  'cost.c',
  'cost_lines.c',
  'costs.c',
  'cpu_cost.c',
  'error_bound.c',
  'gpu_cost.c',
  'profile_file.c',
  'select.c',
)
