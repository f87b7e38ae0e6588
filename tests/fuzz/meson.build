# Each target starts from seeds/NAME, and keeps what it finds in the build directory.
fuzz_runs = {
  'cache_entry': 20000,
  'config': 20000,
  'npy': 200000,
  'profile': 50000,
  'suite': 100000,
  'timings': 20000,
  'tuning': 100000,
}

foreach name, runs : fuzz_runs
  fuzzer = executable(
    'fuzz-' + name, name + '.c',
    dependencies: [internal, command_parts],
    link_args: '-fsanitize=fuzzer',
  )
  corpus = meson.current_build_dir() / 'corpus' / name
  run_command('mkdir', '-p', corpus, check: true)
  test(
    'fuzz-' + name, fuzzer,
    args: [
      corpus, meson.current_source_dir() / 'seeds' / name,
      '-seed=1', '-runs=@0@'.format(runs), '-timeout=20', '-malloc_limit_mb=256',
      # libFuzzer's own exit status for a finding, 77, is Meson's for a skipped test.
      '-error_exitcode=1', '-timeout_exitcode=1',
      '-artifact_prefix=' + meson.current_build_dir() / name + '-',
    ],
    suite: 'fuzz',
    kwargs: test_defaults,
  )
endforeach
