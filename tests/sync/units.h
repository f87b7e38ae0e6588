// The units of one work-group, as coroutines. They take turns with each other, and with the copies
// that they start, in an order that a seed draws.
#ifndef TW_TESTS_SYNC_UNITS_H
#define TW_TESTS_SYNC_UNITS_H

#include <stdbool.h>
#include <stdint.h>

enum { PLANE_UNITS = 32, MAX_PLANES = 16, MAX_UNITS = MAX_PLANES * PLANE_UNITS };

// Something that goes on after the unit that started it has moved on.
typedef struct errand {
  void (*finish)(const struct errand *);
  bool is_in_order;  // it ends only after those of the unit's earlier errands that are, too
  unsigned unit, buffer, gate, bytes;
} errand;

// Returns once every unit has returned from `body`, and every errand has ended.
void run_units(unsigned count, void (*body)(unsigned unit), uint64_t seed);

// Prints the fault, and exits with 1.
_Noreturn void fault(const char *format, ...) __attribute__((format(printf, 1, 2)));

// A running unit calls these.
unsigned this_unit(void);
void let_others_run(void);
void await_change(const unsigned *value);
void meet_plane(void);
void meet_units(unsigned barrier, unsigned count, bool waits);
void start_errand(errand started);
void await_errands_in_order(void);

#endif
