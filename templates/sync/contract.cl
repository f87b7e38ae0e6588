// Synchronisation: how a buffer of the ring passes from those that load it to those that multiply
// it, and back. Uses: loader transfer tile plane ptx writer

#define SYNC_IS_COLLECTIVE 0  // every unit must call sync_wait, and at the same place
#define SYNC_LEAD 0           // then a wait is for the buffer that was published so many before
#define RELEASES_LATE 1       // an asynchronous tile keeps a buffer through the next multiply
#define READS_RACE_ENGINE 1   // units read a stage that the copy engine fills
#define USES_COPY_GROUPS 1    // some operand moves by cp.async
#define USES_GATES 1
#define GATES_AT 0  // in local memory
#define GATE_BYTES 8
#define UNITS_LOAD 1      // and not only the copy engine
#define FILL_ARRIVALS 2   // that open a buffer's first gate
#define EARLY_STAGES 2    // that those that multiply copy while the tensor maps are built; or 0
#define OUTPUT_HAS_GATE 1  // a loading plane prepares the writer
#define LOAD_REGISTERS 40  // that the roles trade; or 0
#define MULTIPLY_REGISTERS 232

#include "gate_pairs.cl"

// A variant defines four moves.
INLINE void sync_acquire(const worker *self, ring_slot slot);  // the buffer may now be written
INLINE void sync_publish(const worker *self, ring_slot slot);  // this unit has issued all of it
// It may now be read. Past the last stage there is still a wait, with `is_loaded` false.
INLINE void sync_wait(const worker *self, lhs_transit *lhs, rhs_transit *rhs, ring_slot slot,
                      bool is_loaded);
INLINE void sync_release(const worker *self, ring_slot slot);  // this plane is done with it

INLINE void sync_drain(void);  // waits for a unit's copies that nobody else will

// One that is collective leaves all moves but publishing to `in_step`, and gives it this.
INLINE void await_own_copies(void);

// One that is not collective also starts each role. A loading unit may be told that it has no work.
INLINE void sync_prepare_loading(const worker *self);  // before it finds its first job
INLINE bool sync_begin_loading(const worker *self);
INLINE void sync_begin_multiplying(const worker *self, uint copied);  // so many early stages
INLINE void sync_begin_writing(const worker *self);                   // if the output has a gate
// And it lets two consumers multiply in turn, the jobs of even and of odd rounds.
INLINE void sync_take_turn(const worker *self, uint round);
INLINE void sync_pass_turn(const worker *self, uint round);
