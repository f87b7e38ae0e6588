# The library is linked in and hidden, so that LD_PRELOAD needs this one file.
# Calls between its own entry points stay inside it, wherever the real CLBlast is loaded.
# It is never unloaded: that would leak its contexts, and a destructor that released them would also
# run at exit, when the driver may be gone.
clblast_layer = shared_library(
  'tilewright-clblast', 'contexts.c', 'gemm.c',
  dependencies: [internal, cc.find_library('dl')],
  link_args: ['-Wl,--exclude-libs,ALL', '-Wl,-Bsymbolic-functions', '-Wl,-z,nodelete'],
  gnu_symbol_visibility: 'hidden',
  soversion: soversion,
  install: true,
)
