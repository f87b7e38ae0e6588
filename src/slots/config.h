// Configs as text, and pinned keys.
#ifndef TW_SLOTS_CONFIG_H
#define TW_SLOTS_CONFIG_H

#include <tilewright/status.h>

#include "slots/config_keys.h"

enum { TW_CONFIG_TEXT_CAPACITY = 1024 };  // holds any canonical text

// What the key allows: "1 to 16", or "off, on".
void tw_config_key_values(const tw_config_key *key, char text[TW_CONFIG_TEXT_CAPACITY]);

// NULL and "" pin nothing. Allocates nothing.
tw_status tw_config_parse(const char *text, tw_pins *pins, tw_error *error);
void tw_config_format(const tw_config *config, char text[TW_CONFIG_TEXT_CAPACITY]);
void tw_pins_format(const tw_pins *pins, char text[TW_CONFIG_TEXT_CAPACITY]);
tw_pins tw_pins_of(const tw_config *config);  // pins every key
bool tw_pins_allow(const tw_pins *pins, const tw_config *config);

// The keys of both, as `pins` spells them. False if the two disagree on one.
bool tw_pins_merge(const tw_pins *pins, const tw_pins *more, tw_pins *merged);

#endif
