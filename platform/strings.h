// <string.h>, with the functions that Unix systems add to it and Windows lacks.
#ifndef TW_PLATFORM_STRINGS_H
#define TW_PLATFORM_STRINGS_H

#include <string.h>

#ifdef _WIN32
// Under names of our own, which clash with no other library's.
#undef strcasecmp
#undef strncasecmp
#define strcasecmp _stricmp
#define strncasecmp _strnicmp
#define strcasestr tw_strcasestr
#define memmem tw_memmem
#define stpcpy tw_stpcpy
#define strndup tw_strndup
#define strsep tw_strsep

char *strcasestr(const char *text, const char *part);
void *memmem(const void *bytes, size_t length, const void *part, size_t part_length);
char *stpcpy(char *to, const char *from);
char *strndup(const char *text, size_t most);
char *strsep(char **rest, const char *separators);
#else
#include <strings.h>
#endif

#endif
