// Threads and their locks.
#ifndef TW_PLATFORM_THREADS_H
#define TW_PLATFORM_THREADS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
// An SRWLOCK, a CONDITION_VARIABLE and a HANDLE, without all that <windows.h> defines.
typedef void *tw_mutex, *tw_condition, *tw_thread_handle;
#define TW_MUTEX_INITIALIZER NULL
#define TW_CONDITION_INITIALIZER NULL
#else
#include <pthread.h>

typedef pthread_mutex_t tw_mutex;
typedef pthread_cond_t tw_condition;
typedef pthread_t tw_thread_handle;
#define TW_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define TW_CONDITION_INITIALIZER PTHREAD_COND_INITIALIZER
#endif

void tw_mutex_init(tw_mutex *mutex);
void tw_mutex_release(tw_mutex *mutex);
void tw_mutex_lock(tw_mutex *mutex);
void tw_mutex_unlock(tw_mutex *mutex);

void tw_condition_init(tw_condition *condition);
void tw_condition_release(tw_condition *condition);
void tw_condition_wait(tw_condition *condition, tw_mutex *held);
void tw_condition_wake_all(tw_condition *condition);

typedef struct tw_thread {
  void (*run)(void *user);
  void *user;
  tw_thread_handle handle;
} tw_thread;

// Returns 0 or a value of errno. `thread` stays where it is until it is joined. It gets none of the
// program's signals.
int tw_thread_start(tw_thread *thread, size_t stack_bytes);
void tw_thread_join(const tw_thread *thread);

// The stack of a thread that asks for no size, as those of a CPU's driver do. 0 if it is unknown.
size_t tw_default_stack_bytes(void);

// Has exit() call `at_exit` while other threads still run: ahead of every exit handler, if the main
// thread has called this. `in_child` runs after a fork. A process has room for one such pair.
void tw_watch_process(void (*at_exit)(void), void (*in_child)(void));

#endif
