#include "runtime/backlog.h"

#include <string.h>

#include "base/error.h"
#include "runtime/exit_gate.h"

// A driver's compiler recurses deeply, and expects what a main thread has.
enum { STACK_BYTES = 8 << 20 };

static tw_order *order_at(tw_backlog *backlog, uint64_t number) {
  return &backlog->orders[number % TW_MAX_ORDERS];
}

void tw_backlog_init(tw_backlog *backlog) {
  tw_mutex_init(&backlog->lock);
  tw_condition_init(&backlog->ordered);
  tw_condition_init(&backlog->settled);
}

void tw_backlog_release(tw_backlog *backlog) {
  tw_mutex_lock(&backlog->lock);
  backlog->is_stopping = true;
  tw_condition_wake_all(&backlog->ordered);
  tw_mutex_unlock(&backlog->lock);
  if (backlog->fulfil) tw_thread_join(&backlog->thread);
  while (backlog->first < backlog->end)
    tw_choice_release(order_at(backlog, backlog->first++)->general);
  tw_condition_release(&backlog->settled);
  tw_condition_release(&backlog->ordered);
  tw_mutex_release(&backlog->lock);
}

// Settles the order before, and waits for the next. False if the thread is to end.
static bool take(tw_backlog *backlog, tw_order *order) {
  tw_mutex_lock(&backlog->lock);
  backlog->unsettled = backlog->first;
  tw_condition_wake_all(&backlog->settled);
  while (!backlog->is_stopping && backlog->first == backlog->end)
    tw_condition_wait(&backlog->ordered, &backlog->lock);
  const bool goes_on = !backlog->is_stopping;
  if (goes_on) *order = *order_at(backlog, backlog->first++);
  tw_mutex_unlock(&backlog->lock);
  return goes_on;
}

static void work(void *argument) {
  tw_backlog *backlog = argument;
  for (tw_order order; take(backlog, &order);) {
    // Even a release may call the driver, so a process that is ending keeps the reference.
    if (!tw_exit_gate_enter()) continue;
    backlog->fulfil(backlog->user, &order);
    tw_choice_release(order.general);
    tw_exit_gate_leave();
  }
}

tw_status tw_backlog_start(tw_backlog *backlog, tw_order_function *fulfil, void *user,
                           tw_error *error) {
  tw_exit_gate_watch();
  tw_mutex_lock(&backlog->lock);
  if (!backlog->fulfil) backlog->thread = (tw_thread){work, backlog};
  const int code = backlog->fulfil ? 0 : tw_thread_start(&backlog->thread, STACK_BYTES);
  if (!backlog->fulfil && code == 0) {
    backlog->fulfil = fulfil;
    backlog->user = user;
  }
  tw_mutex_unlock(&backlog->lock);
  if (code == 0) return TW_OK;
  return TW_FAIL(error, TW_OUT_OF_MEMORY, "cannot start a thread: %s", strerror(code));
}

static bool is_waiting(tw_backlog *backlog, const tw_order *wanted) {
  for (uint64_t number = backlog->first; number < backlog->end; number++) {
    const tw_order *order = order_at(backlog, number);
    if (order->hash == wanted->hash && tw_criteria_equal(&order->criteria, &wanted->criteria))
      return true;
  }
  return false;
}

void tw_backlog_add(tw_backlog *backlog, const tw_criteria *criteria, tw_choice *general) {
  tw_order order = {.criteria = *criteria, .hash = tw_criteria_hash(criteria), .general = general};
  order.criteria.config.text = NULL;
  order.criteria.epilogue.text = general->epilogue_source;
  tw_choice *dropped = NULL;
  tw_mutex_lock(&backlog->lock);
  if (!is_waiting(backlog, &order)) {
    if (backlog->end - backlog->first == TW_MAX_ORDERS)
      dropped = order_at(backlog, backlog->first++)->general;
    atomic_fetch_add(&general->references, 1);
    *order_at(backlog, backlog->end++) = order;
    tw_condition_wake_all(&backlog->ordered);
  }
  tw_mutex_unlock(&backlog->lock);
  tw_choice_release(dropped);
}

void tw_backlog_wait(tw_backlog *backlog) {
  tw_mutex_lock(&backlog->lock);
  const uint64_t end = backlog->end;
  while (backlog->unsettled < end) tw_condition_wait(&backlog->settled, &backlog->lock);
  tw_mutex_unlock(&backlog->lock);
}
