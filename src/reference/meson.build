library_sources += files(
  'host_check.c',
  'host_data.c',
  'product_arrays.c',
  'products.c',
)
