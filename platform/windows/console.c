#include "platform/console.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <wchar.h>

#include "platform/windows/api.h"
// After <windows.h>, which it needs.
#include <shellapi.h>

static UINT callers_code_page;
static atomic_bool is_interrupted;

static void restore_code_page(void) { SetConsoleOutputCP(callers_code_page); }

static void prepare(FILE *stream) {
  setvbuf(stream, NULL, _IONBF, 0);  // Windows has no buffering by lines
  (void)_setmode(_fileno(stream), _O_BINARY);
  HANDLE console = tw_handle_of(_fileno(stream));
  DWORD mode = 0;
  if (GetConsoleMode(console, &mode))
    SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

char **tw_console_open(int *argc, char **argv) {
  prepare(stdout);
  prepare(stderr);
  callers_code_page = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8)) (void)atexit(restore_code_page);

  wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), argc);
  if (!wide) return NULL;
  size_t room = 0;
  for (int nth = 0; nth < *argc; nth++) room += 3 * wcslen(wide[nth]) + 1;
  argv = calloc(1, (*argc + 1) * sizeof *argv + room);
  char *text = argv ? (char *)(argv + *argc + 1) : NULL;
  for (int nth = 0; argv && nth < *argc; nth++) {
    (void)tw_narrow(wide[nth], argv[nth] = text, 3 * wcslen(wide[nth]) + 1);
    text += strlen(text) + 1;
  }
  LocalFree(wide);
  return argv;
}

bool tw_is_terminal(FILE *stream) {
  DWORD mode = 0;
  return GetConsoleMode(tw_handle_of(_fileno(stream)), &mode) &&
         (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void tw_lock_stream(FILE *stream) { _lock_file(stream); }
void tw_unlock_stream(FILE *stream) { _unlock_file(stream); }

static BOOL WINAPI note_interrupt(DWORD event) {
  if (event == CTRL_C_EVENT) is_interrupted = true;
  return event == CTRL_C_EVENT;
}

void tw_defer_interrupts(void) { SetConsoleCtrlHandler(note_interrupt, TRUE); }

bool tw_is_interrupted(void) { return is_interrupted; }
