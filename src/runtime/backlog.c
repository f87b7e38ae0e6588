#include "runtime/backlog.h"

#include <signal.h>

#include "base/error.h"
#include "base/numbers.h"
#include "runtime/exit_gate.h"

// A driver's compiler recurses deeply, and expects what a main thread has.
enum { STACK_BYTES = 8 << 20 };

static tw_order *order_at(tw_backlog *backlog, uint64_t number) {
  return &backlog->orders[number % TW_MAX_ORDERS];
}

void tw_backlog_init(tw_backlog *backlog) {
  pthread_mutex_init(&backlog->lock, NULL);
  pthread_cond_init(&backlog->ordered, NULL);
  pthread_cond_init(&backlog->settled, NULL);
}

void tw_backlog_release(tw_backlog *backlog) {
  pthread_mutex_lock(&backlog->lock);
  backlog->is_stopping = true;
  pthread_cond_signal(&backlog->ordered);
  pthread_mutex_unlock(&backlog->lock);
  if (backlog->fulfil) pthread_join(backlog->thread, NULL);
  while (backlog->first < backlog->end)
    tw_choice_release(order_at(backlog, backlog->first++)->general);
  pthread_cond_destroy(&backlog->settled);
  pthread_cond_destroy(&backlog->ordered);
  pthread_mutex_destroy(&backlog->lock);
}

// Settles the order before, and waits for the next. False if the thread is to end.
static bool take(tw_backlog *backlog, tw_order *order) {
  pthread_mutex_lock(&backlog->lock);
  backlog->unsettled = backlog->first;
  pthread_cond_broadcast(&backlog->settled);
  while (!backlog->is_stopping && backlog->first == backlog->end)
    pthread_cond_wait(&backlog->ordered, &backlog->lock);
  const bool goes_on = !backlog->is_stopping;
  if (goes_on) *order = *order_at(backlog, backlog->first++);
  pthread_mutex_unlock(&backlog->lock);
  return goes_on;
}

static void *work(void *argument) {
  tw_backlog *backlog = argument;
  (void)pthread_setname_np(pthread_self(), "tilewright");
  for (tw_order order; take(backlog, &order);) {
    // Even a release may call the driver, so a process that is ending keeps the reference.
    if (!tw_exit_gate_enter()) continue;
    backlog->fulfil(backlog->user, &order);
    tw_choice_release(order.general);
    tw_exit_gate_leave();
  }
  return NULL;
}

// The program's signals are for its own threads, but for those that a fault raises.
static int create_thread(tw_backlog *backlog) {
  static const int FAULTS[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV};
  sigset_t blocked;
  sigset_t callers;
  sigfillset(&blocked);
  for (size_t nth = 0; nth < TW_COUNT(FAULTS); nth++) sigdelset(&blocked, FAULTS[nth]);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_sigmask(SIG_SETMASK, &blocked, &callers);
  const int code = pthread_create(&backlog->thread, &attributes, work, backlog);
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  pthread_attr_destroy(&attributes);
  return code;
}

tw_status tw_backlog_start(tw_backlog *backlog, tw_order_function *fulfil, void *user,
                           tw_error *error) {
  tw_exit_gate_watch();
  pthread_mutex_lock(&backlog->lock);
  const int code = backlog->fulfil ? 0 : create_thread(backlog);
  if (!backlog->fulfil && code == 0) {
    backlog->fulfil = fulfil;
    backlog->user = user;
  }
  pthread_mutex_unlock(&backlog->lock);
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
  pthread_mutex_lock(&backlog->lock);
  if (!is_waiting(backlog, &order)) {
    if (backlog->end - backlog->first == TW_MAX_ORDERS)
      dropped = order_at(backlog, backlog->first++)->general;
    atomic_fetch_add(&general->references, 1);
    *order_at(backlog, backlog->end++) = order;
    pthread_cond_signal(&backlog->ordered);
  }
  pthread_mutex_unlock(&backlog->lock);
  tw_choice_release(dropped);
}

void tw_backlog_wait(tw_backlog *backlog) {
  pthread_mutex_lock(&backlog->lock);
  const uint64_t end = backlog->end;
  while (backlog->unsettled < end) pthread_cond_wait(&backlog->settled, &backlog->lock);
  pthread_mutex_unlock(&backlog->lock);
}
