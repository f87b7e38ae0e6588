// Config text, such as "lhs.tiling=ordered,planes=4", and its keys. Needs no OpenCL header.
#ifndef TILEWRIGHT_CONFIG_H
#define TILEWRIGHT_CONFIG_H

#include <stdbool.h>
#include <stddef.h>

#include <tilewright/status.h>

#ifdef __cplusplus
extern "C" {
#endif

// Checks the spelling of keys and values, but not that any kernel has them all.
TW_API tw_status tw_config_check(const char *config, tw_error *error);

// Writes what the text gives a key such as "tile" or "rhs.loader", as snprintf would, and returns
// its length. That is 0 if the text leaves the key out or is wrong, and for an operand's key with
// no prefix unless both operands agree.
TW_API size_t tw_config_value(const char *config, const char *key, char *value, size_t capacity);

// The keys, in the order of a complete text. Past the last, these give NULL, false or 0.
TW_API const char *tw_config_key_name(size_t nth);
TW_API const char *tw_config_key_help(size_t nth);
TW_API bool tw_config_key_is_per_operand(size_t nth);  // it may follow "lhs." or "rhs."
// Writes what the key allows, such as "1 to 16" or "off, on", as snprintf would.
TW_API size_t tw_config_key_choices(size_t nth, char *text, size_t capacity);

#ifdef __cplusplus
}
#endif
#endif
