library_sources += files(
  'complete.c',
  'complete_loading.c',
  'complete_shape.c',
  'complete_stage.c',
  'cost.c',
  'seeds.c',
  'select.c',
  'trials.c',
)
