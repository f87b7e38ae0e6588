#include "runtime/exit_gate.h"

#include "platform/threads.h"

typedef struct gate_state {
  tw_mutex lock;
  tw_condition left;
  unsigned inside;
  bool is_closed;
} gate_state;

static gate_state gate = {TW_MUTEX_INITIALIZER, TW_CONDITION_INITIALIZER};
static _Thread_local bool is_inside;  // the caller's log may call exit() from there

static void close_gate(void) {
  tw_mutex_lock(&gate.lock);
  gate.is_closed = true;
  while (gate.inside > (unsigned)is_inside) tw_condition_wait(&gate.left, &gate.lock);
  tw_mutex_unlock(&gate.lock);
}

// A child has none of its parent's threads.
static void empty_gate(void) {
  gate = (gate_state){TW_MUTEX_INITIALIZER, TW_CONDITION_INITIALIZER};
}

void tw_exit_gate_watch(void) { tw_watch_process(close_gate, empty_gate); }

bool tw_exit_gate_enter(void) {
  tw_mutex_lock(&gate.lock);
  is_inside = !gate.is_closed;
  gate.inside += is_inside;
  tw_mutex_unlock(&gate.lock);
  return is_inside;
}

void tw_exit_gate_leave(void) {
  tw_mutex_lock(&gate.lock);
  is_inside = false;
  gate.inside--;
  tw_condition_wake_all(&gate.left);
  tw_mutex_unlock(&gate.lock);
}
