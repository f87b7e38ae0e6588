// The first launch of a call with a pack. The squares of Lhs come before those of Rhs.
kernel __attribute__((reqd_work_group_size(PACK_UNITS, 1, 1))) void PACK(PARAMETERS) {
  local uchar memory[PACK_BYTES] __attribute__((aligned(16)));
  const uint nth = get_group_id(0), first_of_rhs = sizes.lhs_squares;
#if LHS_IS_PACKED
  if (sizes.k > 0 && nth < first_of_rhs) lhs_pack_read(&sizes, lhs_source, memory, nth);
#endif
#if RHS_IS_PACKED
  if (sizes.k > 0 && nth >= first_of_rhs)
    rhs_pack_read(&sizes, rhs_source, memory, nth - first_of_rhs);
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
#if LHS_IS_PACKED
  if (sizes.k > 0 && nth < first_of_rhs)
    lhs_pack_write(&sizes, lhs_source, workspace, memory, nth);
#endif
#if RHS_IS_PACKED
  if (sizes.k > 0 && nth >= first_of_rhs)
    rhs_pack_write(&sizes, rhs_source, workspace, memory, nth - first_of_rhs);
#endif
}
