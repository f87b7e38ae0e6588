python_environment = test_environment + {
  'PYTHONPATH': '@0@/python:@1@/python'.format(
    meson.project_source_root(), meson.project_build_root(),
  ),
  'PYTHONDONTWRITEBYTECODE': '1',
  'HYPOTHESIS_STORAGE_DIRECTORY': scratch / 'hypothesis',
}

# `tools/dev wheel` runs installed_test.py, which needs a wheel and a download.
foreach name : ['complex', 'experts', 'keywords', 'kernels', 'numpy', 'process', 'quantised', 'refusals']
  test(
    'python-' + name, python,
    args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', files(name + '_test.py')],
    depends: binding,
    suite: 'python',
    kwargs: test_defaults + {'env': python_environment},
  )
endforeach
