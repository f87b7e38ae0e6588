// A model of templates/ptx/mbarrier.cl, after the PTX manual. A gate is named by its address.
#ifndef TW_TESTS_SYNC_MBARRIER_H
#define TW_TESTS_SYNC_MBARRIER_H

void gate_init(unsigned address, unsigned arrivals);
void gate_arrive(unsigned address);
void gate_expect(unsigned address, unsigned bytes);
void gate_expect_copies(unsigned address);
void gate_wait(unsigned address, unsigned phase);

void gate_count_landed(unsigned address, unsigned bytes);

// After a run, the gates must have opened so many times in all, and have no arrival towards
// another. They are then forgotten.
void check_gates_at_rest(unsigned times);

#endif
