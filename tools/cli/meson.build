embedded = configuration_data()
foreach name, path : {'STREAM_SOURCE': 'stream.cl', 'SELFTEST_SUITE': 'selftest.txt'}
  embedded.set_quoted(name, import('fs').read(path).replace('\n', '\\n'))
endforeach
configure_file(output: 'embedded.h', configuration: embedded)

command_sources = files(
  'bandwidth.c',
  'bench.c',
  'bench_problem.c',
  'cache.c',
  'chart.c',
  'commands.c',
  'contest.c',
  'device.c',
  'devices.c',
  'dump.c',
  'explain.c',
  'explain_banks.c',
  'explain_picture.c',
  'explain_stage.c',
  'messages.c',
  'npy.c',
  'npy_convert.c',
  'operands.c',
  'options.c',
  'overhead.c',
  'peer.c',
  'peer_clblast.c',
  'peer_cublas.c',
  'peer_openblas.c',
  'report.c',
  'product.c',
  'run.c',
  'selftest.c',
  'spec.c',
  'suite.c',
  'svg.c',
  'tune.c',
)
command_dependencies = [internal, dependency('jansson'), cc.find_library('dl')]

# All but main(), for the tests and the fuzzers too.
command_parts = declare_dependency(
  link_with: static_library('command', command_sources, dependencies: command_dependencies),
  include_directories: '.',
  dependencies: command_dependencies,
)
