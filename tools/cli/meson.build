embedded = configuration_data()
foreach name, path : {'STREAM_SOURCE': 'bench/stream.cl', 'SELFTEST_SUITE': 'selftest/selftest.txt'}
  embedded.set_quoted(name, import('fs').read(path).replace('\n', '\\n'))
endforeach
configure_file(output: 'embedded.h', configuration: embedded)

command_sources = files(
  'bench/bandwidth.c',
  'bench/bench.c',
  'bench/chart.c',
  'bench/contest.c',
  'bench/distribution.c',
  'bench/match.c',
  'bench/overhead.c',
  'bench/record.c',
  'bench/report.c',
  'bench/table.c',
  'cache.c',
  'common/fail.c',
  'common/input.c',
  'common/messages.c',
  'common/output.c',
  'common/summary.c',
  'common/svg.c',
  'devices.c',
  'dump.c',
  'explain/banks.c',
  'explain/explain.c',
  'explain/keys.c',
  'explain/picture.c',
  'explain/stage.c',
  'explain/words.c',
  'fit/fit.c',
  'fit/heat.c',
  'fit/recorder.c',
  'fit/score.c',
  'fit/stock.c',
  'fit/timings_file.c',
  'fit/verdict.c',
  'fit/workers.c',
  'opencl/features.c',
  'opencl/find_device.c',
  'opencl/operands.c',
  'opencl/session.c',
  'options/choices.c',
  'options/draw.c',
  'options/options.c',
  'options/spec.c',
  'options/suite.c',
  'options/typing.c',
  'options/wording.c',
  'peers/clblast.c',
  'peers/cublas.c',
  'peers/ggml.c',
  'peers/host_memory.c',
  'peers/openblas.c',
  'peers/peer.c',
  'run/npy.c',
  'run/npy_convert.c',
  'run/product.c',
  'run/run.c',
  'selftest/report.c',
  'selftest/selftest.c',
  'tune.c',
)
jansson = dependency('jansson', static: get_option('wheel'))
command_dependencies = [program_platform, inspect, fit, jansson]

# All but main(), for the tests and the fuzzers too.
command_parts = declare_dependency(
  link_with: static_library('command', command_sources, dependencies: command_dependencies),
  include_directories: '.',
  dependencies: command_dependencies,
)
