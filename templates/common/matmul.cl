#if CAPS_REGISTERS
// NVIDIA ignores the build's cap on registers in a kernel that states its work-group's size.
kernel void MATMUL(PARAMETERS) {
#else
kernel __attribute__((reqd_work_group_size(GROUP_UNITS, 1, 1))) PLANE_ATTRIBUTE
void MATMUL(PARAMETERS) {
#endif
  local uchar memory[TEAMS * TEAM_BYTES] __attribute__((aligned(LOCAL_ALIGNMENT)));
#if NEEDS_RETARGET
  exit_unless_retargeted();
#endif
  const uint id = unit_id() % GROUP_UNITS;  // tells the compiler its range
  const uint team = id / (GROUP_UNITS / TEAMS), unit = id % (GROUP_UNITS / TEAMS);
#if USES_WORKSPACE
  worker self = {&sizes, alpha, beta, out, INPUTS, workspace,
#else
  worker self = {&sizes, alpha, beta, out, INPUTS,
#endif
                 memory + team * TEAM_BYTES, team, unit, unit / PLANE_DIM, unit % PLANE_DIM};
#if RESUMES_SEARCH
  group_mark mark = {0, 0, 0};
  self.mark = &mark;
#endif
  tile_prepare(&self);
#if USES_GATES || OUT_USES_ENGINE
  if (sizes.jobs == 0) return;
#if SYNC_IS_COLLECTIVE
  prepare_engines(&self);
#endif
#endif
  run_pipeline(&self);
}
