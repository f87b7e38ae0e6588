// Runs a program with one argument. `await_process` gives 0 if it succeeded.
#ifndef TW_TESTS_OTHER_PROCESS_H
#define TW_TESTS_OTHER_PROCESS_H

#include <stdio.h>

#include "platform/files.h"
#include "unit.h"

#ifdef _WIN32
#include <process.h>

// The C library joins the arguments without quoting them.
static inline intptr_t start_process(const char *program, const char *argument) {
  char quoted[TW_PATH_BYTES];
  (void)snprintf(quoted, sizeof quoted, "\"%s\"", argument);
  const intptr_t process = _spawnl(_P_NOWAIT, program, "test", quoted, NULL);
  assert_int_not_equal(process, -1);
  return process;
}

static inline int await_process(intptr_t process) {
  int status = -1;
  assert_int_equal(_cwait(&status, process, _WAIT_CHILD), process);
  return status;
}
#else
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static inline intptr_t start_process(const char *program, const char *argument) {
  char *const arguments[] = {(char *)program, (char *)argument, NULL};
  pid_t process = 0;
  assert_int_equal(posix_spawn(&process, program, NULL, NULL, arguments, environ), 0);
  return process;
}

static inline int await_process(intptr_t process) {
  int status = -1;
  assert_int_equal(waitpid((pid_t)process, &status, 0), process);
  return status;
}
#endif

#endif
