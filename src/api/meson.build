# The public functions that only put a stable face on the layers below.
library_sources += files(
  'binding.c',
  'buffer_size.c',
  'config_text.c',
  'context_info.c',
  'convert.c',
  'disk_cache.c',
  'dtype_info.c',
  'features.c',
  'opencl_code.c',
  'profile_info.c',
  'reference.c',
)
