// Gives a team its next job, if the work-group has one. `rounds` starts at 0.
#if PERSISTENT
#define WHILE_JOBS while
#else
#define WHILE_JOBS if
#endif
INLINE bool next_job(const worker *self, uint *rounds, job *work) {
#if PERSISTENT
  const uint first = (get_group_id(0) + (*rounds)++ * get_num_groups(0)) * TEAMS;
#else
  const uint first = get_group_id(0) * TEAMS;
#endif
#if PERSISTENT && TEAMS == 1
  // Leaving the last job in place would keep all of it in registers.
  *work = *rounds == 1 || first < self->sizes->jobs ? nth_job(self, first) : (job){0};
#else
  // A team with no job repeats the first, to meet the barriers, and writes nothing.
  const bool is_spare = first + self->team >= self->sizes->jobs;
  *work = nth_job(self, is_spare ? 0 : first + self->team);
  if (is_spare) work->out.size.row = 0;
#endif
#if PERSISTENT && IS_GROUPED && TEAMS == 1
  return first < self->sizes->jobs && (work->out.size.row > 0 || first >= self->sizes->whole_blocks);
#elif PERSISTENT
  return first < self->sizes->jobs;
#elif TEAMS == 1 && IS_GROUPED || TEAMS == 1 && IS_INDEXED
  return work->out.size.row > 0;
#else
  return true;
#endif
}
