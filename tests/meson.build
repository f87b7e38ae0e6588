# Tests run from the source root, and write only inside the build directory.
scratch = meson.current_build_dir() / 'scratch'
test_environment = {
  'POCL_CACHE_DIR': scratch / 'pocl',
  'TILEWRIGHT_CACHE_DIR': scratch / 'cache',
  'TILEWRIGHT_TUNING_FILE': scratch / 'tuning.txt',
  'XDG_CACHE_HOME': scratch / 'xdg-cache',
  'XDG_CONFIG_HOME': scratch / 'xdg-config',
}
test_defaults = {'env': test_environment, 'workdir': meson.project_source_root(), 'timeout': 600}
full_test_defaults = test_defaults + {
  'env': test_environment + {'TILEWRIGHT_TEST_FULL': '1'},
  'suite': 'slow',
  'priority': 1,
}

# Debian's NumPy and PyOpenCL belong to the system's Python, whichever comes first on the path.
system_python = find_program('/usr/bin/python3', 'python3')

# Every cmocka test links these.
subdir('support')
test_dependencies = [internal, cmocka, support, dependency('threads')]
subdir('runtime')

try_case = executable('try-case', 'try_case.c', dependencies: support)
subdir('slots')
subdir('differential')

# One line makes a cmocka test: 'slots/config' builds slots/config_test.c as the test slots-config.
# Its suite says where it runs:
#   unit     needs no device; also runs under ASan and UBSan
#   device   compiles a few kernels; also runs under ASan and UBSan
#   threads  like device; also runs under ThreadSanitizer
#   sweep    compiles many kernels; left out of sanitizer runs
# These run only on request, as with --suite slow:
#   slow     would take `tools/dev test` past five minutes; CI runs it
#   huge     needs many GiB
#   sub-groups  needs a device that has them
# A test that is `sampled` (see support/sampling.h) also runs whole, as NAME-full in the slow suite.
# One with `only_on` is for 'posix', for 'windows', or for a build that is 'native'.
# One that is `heavy` takes minutes under QEMU, and is in the suite of that name too.
# Other optional keys: sources, dependencies, link_args, args, depends.
cmocka_tests = {
  # Base
  'base/file': {'suite': 'unit', 'only_on': 'posix'},
  'base/windows': {'suite': 'unit', 'only_on': 'windows'},
  'base/lines': {'suite': 'unit'},
  'base/text': {'suite': 'unit'},

  # Problems, devices and configs
  'problem/annexes': {'suite': 'unit'},
  'problem/codec': {'suite': 'unit'},
  'problem/complex': {'suite': 'unit'},
  'slots/config': {'suite': 'unit'},
  'reference/host_data': {'suite': 'unit'},
  'problem/problem': {'suite': 'unit'},
  'device/facts': {'suite': 'unit'},
  'device/profile': {'suite': 'unit'},

  # Generator and selector
  'generate/passes': {'suite': 'unit'},
  'generate/recipe': {'suite': 'device'},
  'generate/source': {'suite': 'unit'},
  'select/costs': {'suite': 'unit'},
  'select/ranking': {'suite': 'unit', 'heavy': true},

  # Kernels' results
  'matmul/activations': {'suite': 'sweep', 'sampled': true},
  'matmul/arguments': {'suite': 'sweep', 'sampled': true},
  'matmul/bad_input': {'suite': 'device'},
  'matmul/complex': {'suite': 'sweep', 'sampled': true},
  'matmul/epilogue': {'suite': 'sweep', 'sampled': true},
  'matmul/epilogue_names': {'suite': 'sweep', 'sampled': true},
  'matmul/huge': {'suite': 'huge', 'only_on': 'posix'},
  'matmul/integers': {'suite': 'sweep', 'sampled': true},
  'matmul/packs': {'suite': 'sweep', 'sampled': true},
  'matmul/partitions': {'suite': 'sweep', 'sampled': true},
  'matmul/picked': {'suite': 'sweep', 'sampled': true},
  'matmul/quantised': {'suite': 'sweep', 'sampled': true},
  'matmul/raw_stages': {'suite': 'sweep', 'sampled': true},
  'matmul/scaled_bytes': {'suite': 'sweep', 'sampled': true},
  'matmul/scales': {'suite': 'sweep', 'sampled': true},
  'matmul/semantics': {'suite': 'sweep', 'sampled': true},
  'matmul/precisions': {'suite': 'sweep', 'sampled': true},
  'matmul/tf32': {'suite': 'sweep', 'sampled': true},
  'matmul/tuned': {'suite': 'sweep'},
  'matmul/types': {'suite': 'sweep', 'sampled': true},

  # The differential test's own tests
  'differential/judge': {'suite': 'device', 'dependencies': differential_parts},

  # Tilings, loaders and pipelines
  'slots/complex_strays': {'suite': 'sweep', 'dependencies': slots},
  'slots/panels': {'suite': 'unit'},
  'slots/picked_strays': {'suite': 'sweep', 'dependencies': slots},
  'slots/pins': {'suite': 'unit', 'heavy': true, 'sampled': true, 'dependencies': slots},
  'slots/races': {'suite': 'sweep', 'sampled': true, 'dependencies': slots},
  'slots/sample': {'suite': 'sweep', 'sampled': true, 'dependencies': slots},
  'slots/simd_edges': {'suite': 'sweep', 'dependencies': slots},
  'slots/small_device': {'suite': 'sweep', 'sampled': true, 'dependencies': slots},
  'slots/stage': {'suite': 'unit'},
  'slots/walk': {'suite': 'unit', 'heavy': true, 'dependencies': slots},

  # Other devices
  'targets/emulated': {'suite': 'sweep', 'sampled': true},
  'targets/profiles': {'suite': 'unit', 'heavy': true},
  'targets/sub_groups': {'suite': 'sub-groups'},

  # Cache and runtime
  'cache/disk': {'suite': 'unit'},
  'cache/stored': {'suite': 'unit'},
  'cache/tuning': {'suite': 'unit'},
  'runtime/general': {'suite': 'unit'},
  'runtime/overlap': {'suite': 'unit'},
  'runtime/background': {'suite': 'threads', 'dependencies': spy},
  'runtime/call': {'suite': 'device', 'dependencies': spy},
  'runtime/fallback': {'suite': 'device', 'dependencies': spy},
  'runtime/faults': {'suite': 'device', 'dependencies': spy},
  'runtime/fitted_costs': {'suite': 'device', 'dependencies': spy},
  'runtime/little_scratch': {'suite': 'device', 'dependencies': spy},
  'runtime/other_drivers': {'suite': 'device', 'dependencies': spy},
  'runtime/programs': {'suite': 'device', 'dependencies': spy},
  'runtime/proof': {'suite': 'device', 'dependencies': spy},
  'runtime/proof_problem': {'suite': 'unit'},
  'runtime/queues': {'suite': 'device', 'dependencies': spy},
  'runtime/soak': {'suite': 'huge', 'dependencies': spy, 'only_on': 'posix'},
  'runtime/threads': {'suite': 'threads', 'dependencies': spy},
  'runtime/tune': {'suite': 'device', 'dependencies': spy},

  # Fitting the cost model
  'fit/descent': {'suite': 'unit', 'heavy': true, 'dependencies': command_parts},
  'fit/regret': {'suite': 'unit', 'dependencies': command_parts},
  'fit/timings': {'suite': 'unit', 'dependencies': command_parts},

  # The public API's helpers
  'api/device': {'suite': 'device'},
  'api/dtype': {'suite': 'unit'},
  'api/host': {'suite': 'unit'},

  # The command
  'command/contest': {'suite': 'unit', 'only_on': 'native', 'dependencies': command_parts},
  'command/draw': {'suite': 'unit', 'heavy': true, 'dependencies': command_parts},
  'command/npy': {'suite': 'unit', 'dependencies': command_parts},
  'command/suite': {'suite': 'unit', 'dependencies': command_parts},
}

kinds_of_build = [system_family, meson.is_cross_build() ? 'cross' : 'native']
foreach path, settings : cmocka_tests
  if settings.get('only_on', system_family) not in kinds_of_build
    continue
  endif
  name = path.replace('/', '-')
  program = executable(
    name, path + '_test.c', settings.get('sources', []),
    dependencies: [test_dependencies, settings.get('dependencies', [])],
    link_args: settings.get('link_args', []),
  )
  test(
    name, program,
    args: settings.get('args', []),
    depends: settings.get('depends', []),
    suite: [settings['suite']] + (settings.get('heavy', false) ? ['heavy'] : []),
    # The longest start first, so that no core idles at the end.
    priority: 'sweep' in [settings['suite']] ? 1 : 0,
    kwargs: test_defaults,
  )
  if settings.get('sampled', false)
    test(
      name + '-full', program,
      args: settings.get('args', []),
      depends: settings.get('depends', []),
      kwargs: full_test_defaults,
    )
  endif
endforeach

on_request = ['slow', 'huge', 'peer', 'sub-groups']
add_test_setup('default', exclude_suites: on_request, is_default: true)
add_test_setup('everything')

subdir('clblast')
subdir('command')
# The rest check the sources and the kernels' text, or use programs of the build machine.
if meson.is_cross_build() or is_windows
  subdir_done()
endif

foreach path, suite : {
  'base/layers': 'unit',
  'base/tile_names': 'unit',
  'generate/contracts': 'targets',
}
  test(
    path.replace('/', '-'), system_python,
    args: ['-B', files(path + '_test.py')],
    suite: suite,
    kwargs: test_defaults,
  )
endforeach

subdir('docs')
if get_option('fuzzers')
  subdir('fuzz')
endif
subdir('targets')
subdir('generate')
subdir('sync')
