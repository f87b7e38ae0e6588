// The constants of a CPU's cost that belong to no family. Their values are in profiles/cpu.profile.
#ifndef TW_SELECT_CPU_TERMS_H
#define TW_SELECT_CPU_TERMS_H

#define TW_CPU_TERMS(TERM)         \
  TERM(cpu_copy_clocks)            \
  TERM(cpu_transpose_clocks)       \
  TERM(cpu_edge_element_clocks)    \
  TERM(cpu_sum_spill_clocks)       \
  TERM(cpu_write_clocks)           \
  TERM(cpu_scattered_write_clocks) \
  TERM(cpu_row_clocks)             \
  TERM(cpu_job_clocks)             \
  TERM(cpu_launches_to_wake)

#endif
