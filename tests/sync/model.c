// usage: gate-model KERNEL.so RUNS
// Runs a kernel that gates_test.py compiled, with other jobs and another order of turns each time.
#include "model.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "buffers.h"
#include "mbarrier.h"
#include "units.h"

enum { LENGTHS = 5 };

static const modelled_kernel *kernel;
static problem jobs;

static void run_unit(unsigned unit) { kernel->run(&jobs, unit); }

// The longest goes round the ring more than twice, and so meets each parity again. A persistent
// kernel gets all five in every run, in an order that changes.
static problem jobs_of_run(unsigned run) {
  const unsigned lengths[LENGTHS] = {2 * kernel->stages + 1, 0, 1, kernel->stages, 2};
  problem made = {.jobs = kernel->is_persistent ? LENGTHS : 1};
  const unsigned stride = 1 + run % (LENGTHS - 1);
  for (unsigned nth = 0; nth < made.jobs; nth++) {
    const unsigned length = lengths[(run + nth * stride) % LENGTHS] * kernel->stages_to_a_block;
    made.first_stages[nth + 1] = made.first_stages[nth] + length;
  }
  return made;
}

int main(int count, char **words) {
  void *library = count == 3 ? dlopen(words[1], RTLD_NOW) : NULL;
  kernel = library ? dlsym(library, "KERNEL") : NULL;
  if (!kernel) fault("no kernel: %s", count == 3 ? dlerror() : "give its path, and a count");
  for (unsigned run = 0; run < strtoul(words[2], NULL, 10); run++) {
    jobs = jobs_of_run(run);
    forget_buffers();
    run_units(kernel->units, run_unit, run);
    const unsigned turns = kernel->consumers > 1 ? jobs.jobs : 0;
    // Each stage is filled, and drained.
    check_gates_at_rest(2 * jobs.first_stages[jobs.jobs] + turns + kernel->output_has_gate);
  }
  return 0;
}
