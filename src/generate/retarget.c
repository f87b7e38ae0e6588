#include "generate/retarget.h"

#include "base/error.h"
#include "platform/strings.h"

static const char HIDDEN[] = "//sm_90a ";
static const char TARGET[] = ".target sm_90";

static bool starts_with(const char *line, size_t length, const char *prefix) {
  return length >= strlen(prefix) && memcmp(line, prefix, strlen(prefix)) == 0;
}

tw_status tw_retarget_ptx(const char *ptx, size_t length, tw_text *retargeted, tw_error *error) {
  length = strnlen(ptx, length);
  // setmaxnreg is ignored unless the kernel's registers are capped at its entry.
  const bool trades_registers = memmem(ptx, length, "setmaxnreg", strlen("setmaxnreg"));
  bool found_target = false;
  for (const char *end = ptx + length; ptx < end;) {
    const char *newline = memchr(ptx, '\n', (size_t)(end - ptx));
    const char *next = newline ? newline + 1 : end;
    while (ptx < next && (*ptx == ' ' || *ptx == '\t')) ptx++;
    if (starts_with(ptx, (size_t)(next - ptx), HIDDEN)) ptx += strlen(HIDDEN);
    if (starts_with(ptx, (size_t)(next - ptx), TARGET)) {
      ptx += strlen(TARGET);
      tw_text_printf(retargeted, "%s%s", TARGET, ptx < next && *ptx == 'a' ? "" : "a");
      found_target = true;
    }
    tw_text_append(retargeted, ptx, (size_t)(next - ptx));
    if (trades_registers && starts_with(ptx, (size_t)(next - ptx), ".reqntid"))
      tw_text_printf(retargeted, ".minnctapersm 1\n");
    ptx = next;
  }
  if (retargeted->failed) return TW_NO_MEMORY(error);
  if (found_target) return TW_OK;
  return TW_FAIL(error, TW_COMPILE_FAILED,
                 "the driver's binary is not PTX for sm_90, so it cannot be retargeted");
}
