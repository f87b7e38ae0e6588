library_sources += embedded_fragments
library_sources += files(
  'arguments.c',
  'codecs.c',
  'constants.c',
  'fragments.c',
  'geometry.c',
  'header.c',
  'log.c',
  'recipe.c',
  'retarget.c',
  'source.c',
)
