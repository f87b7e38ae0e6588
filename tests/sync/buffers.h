// Watches who writes and reads the buffers of the stages. A buffer is written in parts, and holds
// one stage, by its number among all of the run's.
#ifndef TW_TESTS_SYNC_BUFFERS_H
#define TW_TESTS_SYNC_BUFFERS_H

#include <stdbool.h>

enum { RING_BUFFERS = 16 };  // Lhs has so many, and those of Rhs come next

void forget_buffers(void);

// A part that a unit stores is there at once.
void store_part(unsigned buffer, unsigned stage);
// These land later: by cp.async, or by the copy engine, which counts its bytes at the gate.
void copy_part(unsigned buffer, unsigned stage);
void copy_box(unsigned buffer, unsigned stage, unsigned bytes, unsigned gate);

// A tile that reads boxes sees a unit's part only after a fence: the writer's, or its own.
void fence_stores(void);

void begin_reading(unsigned buffer, unsigned stage, unsigned parts, bool needs_fence);
void end_reading(unsigned buffer);

#endif
