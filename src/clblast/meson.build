# The library is linked in and hidden, so that LD_PRELOAD needs this one file.
# It is never unloaded: that would leak its contexts, and a destructor that released them would also
# run at exit, when the driver may be gone.
clblast_layer = shared_library(
  'tilewright-clblast',
  'batches.c', 'checks.c', 'contexts.c', 'entry_points.c', 'report.c', 'routines.c', 'stand_ins.c',
  dependencies: [internal, program_platform],
  c_args: '-DTW_EXPORTING',
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL', '-Wl,-z,nodelete'),
  gnu_symbol_visibility: 'hidden',
  soversion: soversion,
  install: true,
)
