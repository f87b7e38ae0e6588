#ifndef PLANE_ATTRIBUTE
#define PLANE_ATTRIBUTE
#endif
#ifndef UNIT_ID
#define UNIT_ID (uint)get_local_id(0)
#endif

kernel __attribute__((reqd_work_group_size(GROUP_UNITS, 1, 1))) PLANE_ATTRIBUTE
void matmul(PARAMETERS) {
  local uchar memory[TEAMS * TEAM_BYTES] __attribute__((aligned(LOCAL_ALIGNMENT)));
  worker self = WORKER_OF_PARAMETERS;
  const uint id = UNIT_ID % GROUP_UNITS;  // tells the compiler its range
  self.team = id / TEAM_UNITS;
  self.unit = id % TEAM_UNITS;
  self.plane = self.unit / PLANE_DIM;
#if PARTITION_PLANES > 1
  // A shuffle shows the compiler that the whole plane agrees, which wgmma's addresses must.
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(self.plane));
#endif
  self.lane = self.unit % PLANE_DIM;
  self.load_unit = LOAD_PLANES ? self.unit - MULTIPLY_UNITS : self.unit;
  self.memory = memory + self.team * TEAM_BYTES;
#if USES_GATES || USES_TENSOR_MAPS
  if (sizes.jobs == 0) return;
  prepare_engines(&self);
#endif
  run_pipeline(&self);
}
