// Passes PTX from standard input to standard output through the library's retargeting.
#include <stdio.h>
#include <stdlib.h>

#include "generate/retarget.h"
#include "generate/source.h"

int main(void) {
  char *ptx = NULL;
  size_t capacity = 0;
  const ssize_t length = getdelim(&ptx, &capacity, '\0', stdin);
  tw_text retargeted = {0};
  tw_error error = {.message = "there is no PTX on standard input"};
  const bool done = length > 0 && tw_retarget_ptx(ptx, length, &retargeted, &error) == TW_OK;
  if (done)
    fputs(retargeted.data, stdout);
  else
    fprintf(stderr, "%s\n", error.message);
  free(retargeted.data);
  free(ptx);
  return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
