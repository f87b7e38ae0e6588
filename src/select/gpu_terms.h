// The constants of a GPU's cost that belong to no family. Their values are in
// profiles/h100.profile.
#ifndef TW_SELECT_GPU_TERMS_H
#define TW_SELECT_GPU_TERMS_H

#define TW_GPU_TERMS(TERM)         \
  TERM(gpu_memory_latency)         \
  TERM(gpu_load_bytes_per_clock)   \
  TERM(gpu_engine_bytes_per_clock) \
  TERM(gpu_cache_latency)          \
  TERM(gpu_unaligned_cost)         \
  TERM(gpu_unaligned_engine_cost)  \
  TERM(gpu_step_clocks)            \
  TERM(gpu_job_clocks)             \
  TERM(gpu_reduce_bytes_per_clock) \
  TERM(gpu_store_bytes_per_clock)  \
  TERM(gpu_tensor_map_clocks)      \
  TERM(gpu_gap_seconds)

#endif
