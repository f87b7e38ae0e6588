#include "mbarrier.h"

#include "units.h"

enum { MAX_GATES = 32 };

typedef struct {
  unsigned address, arrivals;
  unsigned pending, phases;  // arrivals that this phase lacks, and phases that are complete
  long bytes;                // that are expected and have not landed
} gate;

static gate gates[MAX_GATES];
static unsigned gate_count;

static gate *gate_at(unsigned address) {
  for (gate *found = gates; found < gates + gate_count; found++) {
    if (found->address == address) return found;
  }
  fault("no gate was set up at %u", address);
}

void gate_init(unsigned address, unsigned arrivals) {
  if (gate_count == MAX_GATES) fault("the model has no room for more gates");
  gates[gate_count++] = (gate){.address = address, .arrivals = arrivals, .pending = arrivals};
}

static void open_if_complete(gate *shut) {
  if (shut->pending || shut->bytes) return;
  shut->phases++;
  shut->pending = shut->arrivals;
}

static void arrive(gate *shut) {
  if (!shut->pending) fault("a gate gets more arrivals than its %u", shut->arrivals);
  shut->pending--;
  open_if_complete(shut);
}

void gate_arrive(unsigned address) { gate_expect(address, 0); }

void gate_expect(unsigned address, unsigned bytes) {
  gate *shut = gate_at(address);
  shut->bytes += bytes;
  arrive(shut);
  let_others_run();
}

static void arrive_after_copies(const errand *arrival) { arrive(gate_at(arrival->gate)); }

// It adds one to the pending arrivals now, and arrives when the unit's copies have landed.
void gate_expect_copies(unsigned address) {
  gate_at(address)->pending++;
  start_errand((errand){arrive_after_copies, .is_in_order = true, .gate = address});
  let_others_run();
}

// It sees only the parity, so a unit that is two phases behind waits again.
void gate_wait(unsigned address, unsigned phase) {
  const gate *shut = gate_at(address);
  let_others_run();
  while (shut->phases % 2 == phase) await_change(&shut->phases);
}

void gate_count_landed(unsigned address, unsigned bytes) {
  gate *shut = gate_at(address);
  shut->bytes -= bytes;
  open_if_complete(shut);
}

void check_gates_at_rest(unsigned times) {
  unsigned phases = 0;
  for (const gate *shut = gates; shut < gates + gate_count; shut++) {
    if (shut->pending != shut->arrivals || shut->bytes) fault("a gate is left with stray arrivals");
    phases += shut->phases;
  }
  if (phases != times) fault("the gates opened %u times, not %u", phases, times);
  gate_count = 0;
}
