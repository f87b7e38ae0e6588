#include "platform/strings.h"

#include <stdlib.h>

char *strcasestr(const char *text, const char *part) {
  for (const size_t length = strlen(part); strncasecmp(text, part, length) != 0; text++) {
    if (!*text) return NULL;
  }
  return (char *)text;
}

void *memmem(const void *bytes, size_t length, const void *part, size_t part_length) {
  for (size_t at = 0; at + part_length <= length; at++) {
    if (memcmp((const char *)bytes + at, part, part_length) == 0) return (char *)bytes + at;
  }
  return NULL;
}

char *stpcpy(char *to, const char *from) {
  const size_t length = strlen(from);
  return (char *)memcpy(to, from, length + 1) + length;
}

char *strndup(const char *text, size_t most) {
  const size_t length = strnlen(text, most);
  char *copy = calloc(length + 1, 1);
  return copy ? memcpy(copy, text, length) : NULL;
}

char *strsep(char **rest, const char *separators) {
  char *word = *rest;
  if (!word) return NULL;
  char *end = word + strcspn(word, separators);
  *rest = *end ? end + 1 : NULL;
  *end = '\0';
  return word;
}
