library_sources += files(
  'host_check.c',
  'host_data.c',
  'patch_sums.c',
  'product_arrays.c',
  'products.c',
)
