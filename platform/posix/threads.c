#include "platform/threads.h"

#include <signal.h>

void tw_mutex_init(tw_mutex *mutex) { pthread_mutex_init(mutex, NULL); }
void tw_mutex_release(tw_mutex *mutex) { pthread_mutex_destroy(mutex); }
void tw_mutex_lock(tw_mutex *mutex) { pthread_mutex_lock(mutex); }
void tw_mutex_unlock(tw_mutex *mutex) { pthread_mutex_unlock(mutex); }

void tw_condition_init(tw_condition *condition) { pthread_cond_init(condition, NULL); }
void tw_condition_release(tw_condition *condition) { pthread_cond_destroy(condition); }
void tw_condition_wait(tw_condition *condition, tw_mutex *held) {
  pthread_cond_wait(condition, held);
}
void tw_condition_wake_all(tw_condition *condition) { pthread_cond_broadcast(condition); }

static void *enter(void *argument) {
#ifdef __linux__
  (void)pthread_setname_np(pthread_self(), "tilewright");
#endif
  const tw_thread *thread = argument;
  thread->run(thread->user);
  return NULL;
}

int tw_thread_start(tw_thread *thread, size_t stack_bytes) {
  static const int FAULTS[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, 0};
  sigset_t blocked;
  sigset_t callers;
  sigfillset(&blocked);
  for (const int *fault = FAULTS; *fault; fault++) sigdelset(&blocked, *fault);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_sigmask(SIG_SETMASK, &blocked, &callers);
  const int code = pthread_create(&thread->handle, &attributes, enter, thread);
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  pthread_attr_destroy(&attributes);
  return code;
}

void tw_thread_join(const tw_thread *thread) { pthread_join(thread->handle, NULL); }

// With glibc it follows `ulimit -s`.
size_t tw_default_stack_bytes(void) {
  pthread_attr_t defaults;
  size_t bytes = 0;
  if (pthread_attr_init(&defaults) != 0) return 0;
  (void)pthread_attr_getstacksize(&defaults, &bytes);
  (void)pthread_attr_destroy(&defaults);
  return bytes;
}
