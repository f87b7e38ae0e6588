#include "platform/clock.h"

#include "platform/windows/api.h"

double tw_now(void) {
  LARGE_INTEGER ticks, frequency;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&frequency);
  return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

double tw_processor_time(void) {
  FILETIME started, ended, kernel, user;
  if (!GetProcessTimes(GetCurrentProcess(), &started, &ended, &kernel, &user)) return 0;
  return 1e-7 * (double)(tw_ticks_of(kernel) + tw_ticks_of(user));
}

// The shortest sleep may last 16 ms, so less than one only yields.
void tw_sleep(double seconds) { Sleep((DWORD)(1e3 * seconds)); }
