// cmocka, with the headers that it needs before it, and assertions on a tw_status.
#ifndef TW_TESTS_UNIT_H
#define TW_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include <tilewright/status.h>

#ifdef __MINGW32__  // GCC takes cmocka's formats for those of Microsoft's old printf
#pragma GCC diagnostic ignored "-Wformat"
#pragma GCC diagnostic ignored "-Wformat-extra-args"
#endif

// Else no operand can reach 2 GiB.
enum { IS_64_BIT = SIZE_MAX > UINT32_MAX };

// In both, `call` passes `&failure` as its tw_error.
#define ASSERT_OK(call)                                   \
  do {                                                    \
    tw_error failure;                                     \
    if ((call) != TW_OK) fail_msg("%s", failure.message); \
  } while (0)

#define ASSERT_FAILS(call, status, words)                                                \
  do {                                                                                   \
    tw_error failure = {.message = "no failure"};                                        \
    const tw_status got = (call);                                                        \
    if (got != (status) || !strstr(failure.message, words)) {                            \
      fail_msg("expected %s with \"%s\", but got %s: %s", tw_status_name(status), words, \
               tw_status_name(got), failure.message);                                    \
    }                                                                                    \
  } while (0)

#endif
