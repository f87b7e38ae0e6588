// A direct operand has nothing to load.
typedef uint operand_transit;
INLINE void operand_issue(const worker *self, operand_transit *transit, window view,
    ring_slot slot, share tasks) {}
INLINE void operand_commit(const worker *self, operand_transit *transit, window view,
    ring_slot slot) {}
INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot) {}
