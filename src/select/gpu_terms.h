// The constants of a GPU's cost that belong to no family. Their values are in
// profiles/h100.profile. Times count a compute unit's clocks, unless they say otherwise.
#ifndef TW_SELECT_GPU_TERMS_H
#define TW_SELECT_GPU_TERMS_H

// clang-format off
#define TW_GPU_TERMS(TERM) \
  /* On the host, and between two kernels. */ \
  TERM(gpu_call_microseconds) TERM(gpu_launch_microseconds) TERM(gpu_gap_microseconds) \
  /* Shares of the profile's bandwidth, and of the peak rate that the power limit leaves. */ \
  TERM(gpu_read_share) TERM(gpu_write_share) TERM(gpu_pack_share) TERM(gpu_power_share) \
  TERM(gpu_stream_share) TERM(gpu_traffic_cost) \
  /* Of two times that overlap, the share of the shorter that still shows. */ \
  TERM(gpu_host_share) TERM(gpu_memory_share) TERM(gpu_idle_share) TERM(gpu_turn_share) \
  TERM(gpu_neighbour_share) TERM(gpu_serial_share) TERM(gpu_later_step_share) TERM(gpu_crowding_share) \
  /* A stage: from the last-level cache into one compute unit, and into each while all load. */ \
  TERM(gpu_load_bytes_per_clock) TERM(gpu_engine_bytes_per_clock) TERM(gpu_cache_bytes_per_clock) \
  TERM(gpu_local_bytes_per_clock) TERM(gpu_unaligned_cost) TERM(gpu_unaligned_engine_cost) \
  TERM(gpu_off_sector_cost) TERM(gpu_off_line_cost) TERM(gpu_narrow_box_cost) \
  TERM(gpu_narrow_off_sector_cost) TERM(gpu_cut_load_clocks) TERM(gpu_slowest_cut_clocks) \
  TERM(gpu_void_load_clocks) TERM(gpu_guarded_clocks) \
  TERM(gpu_copy_latency) TERM(gpu_fetch_latency) TERM(gpu_step_clocks) \
  /* A plane's instructions for a line, by the way in which it moves. */ \
  TERM(gpu_copy_clocks) TERM(gpu_scatter_clocks) TERM(gpu_fetch_clocks) TERM(gpu_piece_clocks) \
  TERM(gpu_narrow_piece_clocks) TERM(gpu_direct_clocks) TERM(gpu_gather_clocks) \
  TERM(gpu_irregular_clocks) TERM(gpu_edge_cost) TERM(gpu_split_copy_clocks) \
  TERM(gpu_edge_scatter_clocks) TERM(gpu_single_copy_clocks) TERM(gpu_edge_fetch_clocks) \
  TERM(gpu_apart_clocks) TERM(gpu_expanded_clocks) \
  TERM(gpu_narrow_slice_clocks) TERM(gpu_commit_share) \
  /* For each code, and for each sum in each group along k. */ \
  TERM(gpu_decode_clocks) TERM(gpu_scale_clocks) TERM(gpu_column_scale_clocks) \
  /* For each element that lanes fetch for a group's instruction, and if its rows are ragged. */ \
  TERM(gpu_fetched_clocks) TERM(gpu_realign_clocks) TERM(gpu_small_float_clocks) TERM(gpu_interrupting_clocks) \
  /* Too few planes, and too few registers. */ \
  TERM(gpu_schedulers) TERM(gpu_lone_plane_cost) TERM(gpu_long_loop_cost) TERM(gpu_spill_clocks) \
  /* A job's start and its stores. The costs are for an element. */ \
  TERM(gpu_start_clocks) TERM(gpu_tensor_map_clocks) TERM(gpu_early_start_clocks) \
  TERM(gpu_job_clocks) TERM(gpu_sum_clocks) \
  TERM(gpu_store_bytes_per_clock) TERM(gpu_partial_bytes_per_clock) TERM(gpu_activation_clocks) \
  TERM(gpu_unaligned_store_cost) TERM(gpu_turned_store_cost) TERM(gpu_turned_box_cost) \
  TERM(gpu_straddling_run_cost) TERM(gpu_split_run_cost) \
  TERM(gpu_cut_store_clocks) TERM(gpu_split_store_clocks) \
  TERM(gpu_sliced_store_clocks) TERM(gpu_straddling_store_clocks) \
  /* The other launches. */ \
  TERM(gpu_reduce_clocks) TERM(gpu_reduce_bytes_per_clock) TERM(gpu_reduce_group_clocks) \
  TERM(gpu_part_clocks) TERM(gpu_pack_clocks) TERM(gpu_square_clocks)
// clang-format on

#endif
