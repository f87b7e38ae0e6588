// The constants of a CPU's cost that belong to no family. Their values are in profiles/cpu.profile.
#ifndef TW_SELECT_CPU_TERMS_H
#define TW_SELECT_CPU_TERMS_H

#define TW_CPU_TERMS(TERM)           \
  TERM(cpu_along_k_clocks)           \
  TERM(cpu_across_k_clocks)          \
  TERM(cpu_copy_clocks)              \
  TERM(cpu_line_clocks)              \
  TERM(cpu_transpose_clocks)         \
  TERM(cpu_decode_clocks)            \
  TERM(cpu_staged_decode_clocks)     \
  TERM(cpu_unpack_clocks)            \
  TERM(cpu_packed_page_clocks)       \
  TERM(cpu_direct_page_clocks)       \
  TERM(cpu_direct_slice_clocks)      \
  TERM(cpu_cut_slice_clocks)         \
  TERM(cpu_far_byte_clocks)          \
  TERM(cpu_tile_clocks)              \
  TERM(cpu_write_clocks)             \
  TERM(cpu_scattered_write_clocks)   \
  TERM(cpu_far_scatter_clocks)       \
  TERM(cpu_colliding_scatter_clocks) \
  TERM(cpu_row_clocks)               \
  TERM(cpu_reduce_clocks)            \
  TERM(cpu_job_clocks)               \
  TERM(cpu_late_start_clocks)        \
  TERM(cpu_memory_cost)              \
  TERM(cpu_launches_to_wake)

#endif
