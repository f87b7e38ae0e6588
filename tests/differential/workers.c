#include "workers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "scratch.h"

// A kernel that takes longer has hung.
enum { KERNEL_SECONDS = 240 };
// A worker that exits with this asks for another in its place.
enum { EXIT_REPLACE = 75 };

// In memory that the processes share.
typedef struct board {
  tally counts;
  counter taken;
  struct {
    pid_t process;
    bool is_busy;
    uint64_t kernel;
  } workers[MOST_JOBS];
} board;

typedef struct crew {
  const run_settings *settings;
  const run_extent *extent;
  time_t start;
  board *shared;
} crew;

static bool take_kernel(const crew *team, uint64_t *nth) {
  const run_extent *extent = team->extent;
  if (extent->seconds && difftime(time(NULL), team->start) >= (double)extent->seconds) return false;
  const uint64_t taken = team->shared->taken++;
  *nth = extent->first_kernel + taken;
  return taken < extent->kernels;
}

static int work(const crew *team, size_t slot) {
  char name[32];
  snprintf(name, sizeof name, "tuning-%zu.txt", slot);
  runner self = {*team->settings, .cache_dir = scratch_path("cache"),
                 .tuning_file = scratch_path(name), .counts = &team->shared->counts};
  tw_error error;
  if (test_device_open(&self.device, NULL, &error) != TW_OK ||
      tw_profile_probe(self.device.id, &self.profile, &error) != TW_OK) {
    printf("%s\n", error.message);
    return EXIT_FAILURE;
  }
  if (slot == 0)
    printf("seed %" PRIu64 " on %s\n", self.settings.seed, tw_profile_name(self.profile));
  fflush(stdout);
  for (uint64_t nth = 0; take_kernel(team, &nth);) {
    team->shared->workers[slot].kernel = nth;
    team->shared->workers[slot].is_busy = true;
    alarm(KERNEL_SECONDS);
    const subject kernel = prepare_kernel(&self, nth);
    const bool driver_works = run_kernel(&self, &kernel, nth);
    team->shared->workers[slot].is_busy = false;
    if (!driver_works) _exit(EXIT_REPLACE);
  }
  tw_profile_destroy(self.profile);
  test_device_close(&self.device);
  return EXIT_SUCCESS;
}

// Only the workers open OpenCL, which does not survive a fork.
static bool start_worker(const crew *team, size_t slot) {
  fflush(stdout);
  team->shared->workers[slot].is_busy = false;
  const pid_t process = fork();
  if (process == 0) exit(work(team, slot));
  if (process < 0) perror("fork");
  team->shared->workers[slot].process = process;
  return process > 0;
}

static void report_crash(const crew *team, uint64_t nth, int status) {
  team->shared->counts.failed_kernels++;
  printf("kernel %" PRIu64 "\n  FAILED: its process ended: %s\n", nth,
         WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
  printf("  replay: %s --seed %" PRIu64 " --kernel %" PRIu64 "\n", team->settings->program,
         team->settings->seed, nth);
}

// False if a worker fails other than in a kernel.
static bool await_workers(const crew *team) {
  bool healthy = true;
  int status = 0;
  for (pid_t process = 0; (process = wait(&status)) > 0;) {
    size_t slot = 0;
    while (slot + 1 < MOST_JOBS && team->shared->workers[slot].process != process) slot++;
    const bool crashed = team->shared->workers[slot].is_busy;
    if (crashed) report_crash(team, team->shared->workers[slot].kernel, status);
    const bool needs_another =
        crashed || (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_REPLACE);
    healthy &= needs_another ? start_worker(team, slot) : status == 0;
  }
  return healthy;
}

bool run_workers(const run_settings *settings, const run_extent *extent) {
  board *shared =
      mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) {
    perror("mmap");
    return false;
  }
  scratch_setup(NULL);
  const crew team = {settings, extent, time(NULL), shared};
  bool passes = true;
  for (size_t slot = 0; slot < extent->jobs; slot++) passes &= start_worker(&team, slot);
  passes &= await_workers(&team);
  passes &= report_tally(&shared->counts, settings->cases);
  scratch_teardown(NULL);
  munmap(shared, sizeof *shared);
  return passes;
}
