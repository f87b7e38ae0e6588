library_sources += files(
  'complete.c',
  'complete_loading.c',
  'complete_shape.c',
  'complete_stage.c',
  'cost.c',
  'cpu_cost.c',
  'gpu_cost.c',
  'select.c',
)
