// A compiler registers exit handlers as it goes, and the latest run first. Only the destructors of
// the exiting thread come before them all; those of any but the main one also run at its end.
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "platform/threads.h"

static void (*_Atomic handler)(void);

static void call_handler(void *unused) {
  (void)unused;
  atomic_load (&handler)();
}

// These are the C libraries' support for C++'s thread_local objects.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*)
#ifdef __APPLE__
void _tlv_atexit(void (*destructor)(void *), void *object);

static void watch_main_thread(void) {
  if (pthread_main_np()) _tlv_atexit(call_handler, NULL);
}
#else
// musl has none.
__attribute__((weak)) int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object,
                                                   void *library);
extern void *__dso_handle;

static void watch_main_thread(void) {
  if (__cxa_thread_atexit_impl && gettid() == getpid()) {
    (void)__cxa_thread_atexit_impl(call_handler, NULL, &__dso_handle);
  }
}
#endif
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*)

void tw_watch_process(void (*at_exit)(void), void (*in_child)(void)) {
  static _Thread_local bool is_watched;
  if (is_watched) return;
  is_watched = true;
  if (!atomic_exchange(&handler, at_exit)) {
    (void)pthread_atfork(NULL, NULL, in_child);
    (void)atexit(at_exit);
  }
  watch_main_thread();
}
