#include "oclgrind.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "platform/files.h"
#include "platform/system.h"

enum { EXIT_SKIPPED = 77 };

void oclgrind_enter(char **words) {
  tw_environment_set("TILEWRIGHT_NO_KERNEL_PROOF", "1");  // it would take a simulator minutes
  if (getenv("OCLGRIND_LOG")) return;
  char log[TW_PATH_BYTES];
  snprintf(log, sizeof log, "%s.log", words[0]);
  execlp("oclgrind", "oclgrind", "--data-races", "--num-threads", "1", "--max-errors", "1000000000",
         "--log", log, words[0], NULL);
  const bool is_missing = errno == ENOENT;
  perror(is_missing ? "skipped: oclgrind" : "oclgrind");
  exit(is_missing ? EXIT_SKIPPED : EXIT_FAILURE);
}

tw_status oclgrind_check(tw_error *error) {
  static FILE *log;
  const char *path = getenv("OCLGRIND_LOG");
  if (!log && path) log = fopen(path, "r");
  if (!log) return TW_FAIL(error, TW_IO_FAILED, "Oclgrind has no log");
  char report[1024] = "";
  const size_t length = fread(report, 1, sizeof report - 1, log);
  if (fseek(log, 0, SEEK_END) != 0) return TW_FAIL(error, TW_IO_FAILED, "cannot read the log");
  return length ? TW_FAIL(error, TW_WRONG_RESULT, "Oclgrind reports:%s\n", report) : TW_OK;
}
