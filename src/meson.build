# The tables of variants. A row names the file that holds a descriptor, and a slot's first row is
# what a config with nothing pinned starts from.
variants = {
  'DTYPE': [
    'problem/dtypes',
    [
      'f32', 'f64', 'f16', 'bf16', 'e4m3', 'e5m2', 'i8', 'u8', 'i32',
      'i4', 'u4', 'i2', 'u2', 'e2m1',
      'q8_0', 'q4_0', 'q4_1', 'q4_k', 'q6_k', 'mxfp4',
      'q5_0', 'q5_1', 'q2_k', 'q3_k', 'q5_k', 'iq4_nl', 'iq4_xs',
      'c64', 'c128',
    ],
  ],
  'TILE': [
    'slots/tiles',
    ['register', 'simd', 'vecmat', 'mma', 'wgmma', 'mfma', 'wmma', 'wmma_rdna4', 'dpas',
     'mma_turing', 'dot'],
  ],
  'PIPELINE': [
    'slots/pipelines',
    ['naive', 'simple', 'double', 'ordered', 'multistage', 'specialized'],
  ],
  'WRITER': ['slots/writers', ['direct', 'staged', 'tma']],
  'SCHEDULE': ['slots/schedules', ['row', 'col', 'banded']],
}

# variants.h gives each table to C, as TW_TILE_ROWS(ROW) and TW_TILE_ROW_COUNT.
library_sources = platform_sources
tables = configuration_data()
foreach slot, table : variants
  rows = []
  foreach name : table[1]
    library_sources += files(table[0] / name + '.c')
    rows += 'ROW(@0@, @1@)'.format(name, name.to_upper())
  endforeach
  tables.set('TW_@0@_ROWS(ROW)'.format(slot), ' '.join(rows))
  tables.set('TW_@0@_ROW_COUNT'.format(slot), rows.length())
endforeach
configure_file(output: 'variants.h', configuration: tables)

# fitted.h gives the costs in the built-in profiles to C, as TW_FITTED_<name>.
fitted = configuration_data()
foreach device : ['h100', 'cpu']
  foreach line : import('fs').read('../profiles' / device + '.profile').split('\n')
    if line.startswith('cost.') or line.startswith('family.')
      fitted.set('TW_FITTED_' + line.split('=')[0].split('.')[1].strip(), line.split('=')[1])
    endif
  endforeach
endforeach
configure_file(output: 'fitted.h', configuration: fitted)

foreach layer : [
  'base', 'problem', 'device', 'slots', 'reference', 'select', 'generate', 'cache', 'runtime',
  'api',
]
  subdir(layer)
endforeach

public_includes = include_directories('../include')
internal_includes = [public_includes, include_directories('.', '..')]
opencl = dependency('OpenCL')
library_dependencies = [opencl, dependency('libxxhash'), platform_dependencies]

# The tests link this, and may use internal headers.
internal_library = static_library(
  'tilewright-internal', library_sources,
  include_directories: internal_includes,
  dependencies: library_dependencies,
  c_args: '-DTW_EXPORTING',
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
internal = declare_dependency(
  link_with: internal_library,
  include_directories: internal_includes,
  dependencies: library_dependencies,
)

subdir('inspect')
subdir('fit')
