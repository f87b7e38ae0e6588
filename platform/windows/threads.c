#include "platform/threads.h"

#include <errno.h>
#include <process.h>

#include "platform/windows/api.h"

void tw_mutex_init(tw_mutex *mutex) { InitializeSRWLock((SRWLOCK *)mutex); }
void tw_mutex_release(tw_mutex *mutex) { (void)mutex; }
void tw_mutex_lock(tw_mutex *mutex) { AcquireSRWLockExclusive((SRWLOCK *)mutex); }
void tw_mutex_unlock(tw_mutex *mutex) { ReleaseSRWLockExclusive((SRWLOCK *)mutex); }

void tw_condition_init(tw_condition *condition) {
  InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void tw_condition_release(tw_condition *condition) { (void)condition; }

void tw_condition_wait(tw_condition *condition, tw_mutex *held) {
  SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)held, INFINITE, 0);
}

void tw_condition_wake_all(tw_condition *condition) {
  WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

static unsigned __stdcall enter(void *argument) {
  const tw_thread *thread = argument;
  thread->run(thread->user);
  return 0;
}

int tw_thread_start(tw_thread *thread, size_t stack_bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how it returns a handle
  thread->handle = (HANDLE)_beginthreadex(NULL, (unsigned)stack_bytes, enter, thread,
                                          STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  return thread->handle ? 0 : errno;
}

void tw_thread_join(const tw_thread *thread) {
  WaitForSingleObject(thread->handle, INFINITE);
  CloseHandle(thread->handle);
}

// The program's header sets it.
size_t tw_default_stack_bytes(void) {
  const IMAGE_DOS_HEADER *program = (const IMAGE_DOS_HEADER *)GetModuleHandleW(NULL);
  const IMAGE_NT_HEADERS *header = (const void *)((const char *)program + program->e_lfanew);
  return header->OptionalHeader.SizeOfStackReserve;
}

// Windows stops the other threads before a DLL's exit handlers run, and a wait for them would hang.
void tw_watch_process(void (*at_exit)(void), void (*in_child)(void)) {
  (void)at_exit, (void)in_child;
}
