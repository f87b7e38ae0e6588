library_sources += files(
  'config.c',
  'config_keys.c',
  'instructions.c',
  'kernel.c',
  'loaders.c',
  'operand.c',
  'pipelines.c',
  'stage.c',
  'stage_map.c',
  'swap.c',
  'tiles.c',
  'writers.c',
)
