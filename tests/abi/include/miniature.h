// The kinds of type that the API has. Each macro makes one change to them.
#include <stddef.h>

#ifdef NESTED_RETYPED_WHILE_SIZED_GROWS
#define NESTED_RETYPED
#define SIZED_GROWS
#endif

typedef struct opaque opaque;

typedef enum choice {
  FIRST = 0,
#ifdef VALUE_CHANGES
  SECOND = 7,
#else
  SECOND = 1,
#endif
#ifdef NEW_VALUE
  THIRD = 2,
#endif
} choice;

typedef struct nested {
#ifdef NESTED_RETYPED
  float value;
#else
  int value;
#endif
  choice chosen;
#ifdef NESTED_GROWS
  size_t added;
#endif
} nested;

typedef struct sized {
  size_t struct_size;
#ifdef SIZED_SHIFTS
  size_t inserted;
#endif
  nested last;
#ifdef SIZED_GROWS
  size_t appended;
#endif
} sized;
