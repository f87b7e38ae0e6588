#include "runtime/exit_gate.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

// The C library's support for C++'s thread_local objects.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*)
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);
extern void *__dso_handle;
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*)

typedef struct gate_state {
  pthread_mutex_t lock;
  pthread_cond_t left;
  unsigned inside;
  bool is_closed;
} gate_state;

static gate_state gate = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
static _Thread_local bool is_inside;  // the caller's log may call exit() from there

static void close_gate(void) {
  pthread_mutex_lock(&gate.lock);
  gate.is_closed = true;
  while (gate.inside > (unsigned)is_inside) pthread_cond_wait(&gate.left, &gate.lock);
  pthread_mutex_unlock(&gate.lock);
}

static void close_gate_first(void *unused) {
  (void)unused;
  close_gate();
}

// A child has none of its parent's threads.
static void empty_gate(void) {
  gate = (gate_state){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
}

static void watch_process(void) {
  (void)pthread_atfork(NULL, NULL, empty_gate);
  (void)atexit(close_gate);
}

void tw_exit_gate_watch(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static _Thread_local bool is_watched;
  if (is_watched) return;
  is_watched = true;
  pthread_once(&once, watch_process);
  // A compiler registers exit handlers as it goes, and the latest run first. Only the destructors
  // of the exiting thread come before them all; those of any but the main one also run at its end.
  if (gettid() == getpid()) (void)__cxa_thread_atexit_impl(close_gate_first, NULL, &__dso_handle);
}

bool tw_exit_gate_enter(void) {
  pthread_mutex_lock(&gate.lock);
  is_inside = !gate.is_closed;
  gate.inside += is_inside;
  pthread_mutex_unlock(&gate.lock);
  return is_inside;
}

void tw_exit_gate_leave(void) {
  pthread_mutex_lock(&gate.lock);
  is_inside = false;
  gate.inside--;
  pthread_cond_broadcast(&gate.left);
  pthread_mutex_unlock(&gate.lock);
}
