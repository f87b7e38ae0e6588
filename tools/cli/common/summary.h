// The few keys of a complete config that say most about its kernel.
#ifndef TW_CLI_SUMMARY_H
#define TW_CLI_SUMMARY_H

typedef struct short_text {
  char text[160];
} short_text;

// "" if the config does not give the key.
short_text config_value(const char *config, const char *key);

// For a table: "wgmma 128x256x64 specialized". "" for text that names no tile.
short_text summarise_config(const char *config);

// For a sentence: "wgmma tiles in blocks of 128 x 256 x 64, specialized pipeline of 4 stages".
short_text describe_config(const char *config);

#endif
