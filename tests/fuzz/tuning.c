// Every entry of a tuning file survives printing, and every complaint names a line.
#include "cache/tuning.h"

#include "cache/tuning_entry.h"
#include "fuzz.h"

static void complain(void *user, const char *message) {
  (void)user;
  assert(strncmp(message, "line ", 5) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  tw_error error = {0};
  tw_tuning tuning;
  if (!accepted(tw_tuning_parse((const char *)data, size, "gpu", complain, NULL, &tuning, &error),
                &error))
    return 0;
  for (size_t nth = 0; nth < tuning.count; nth++) {
    const tw_tuning_entry *entry = &tuning.entries[nth];
    tw_text line = {0};
    tw_tuning_entry_format("gpu", entry, &line);
    tw_tuning_entry again;
    const tw_status status = tw_tuning_entry_parse(tw_slice_of(line.data), &again, NULL);
    assert(status == TW_OK && memcmp(&entry->class, &again.class, sizeof again.class) == 0);
    assert(memcmp(&entry->config, &again.config, sizeof again.config) == 0);
    free(line.data);
  }
  tw_tuning_release(&tuning);
  return 0;
}
