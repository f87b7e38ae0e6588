#include "peers/peer.h"

#include "common/fail.h"
#include "common/messages.h"
#include "platform/strings.h"

// The strongest first: a chart shows the ratio to the first that ran.
static const peer *const PEERS[PEER_COUNT] = {&CUBLAS_PEER, &GGML_PEER, &OPENBLAS_PEER,
                                              &CLBLAST_PEER};

static const char SEPARATORS[] = ", \t";

static bool is_named(const peer *library, const char *name, size_t length) {
  return strlen(library->name) == length && strncasecmp(library->name, name, length) == 0;
}

tw_status peers_choose(const char *names, peer_list *chosen, tw_error *error) {
  *chosen = (peer_list){0};
  if (names && strcasecmp(names, "none") == 0) return TW_OK;
  bool named[PEER_COUNT] = {false};
  for (const char *name = names; name && *(name += strspn(name, SEPARATORS));) {
    const size_t length = strcspn(name, SEPARATORS);
    size_t nth = 0;
    while (nth < PEER_COUNT && !is_named(PEERS[nth], name, length)) nth++;
    if (nth == PEER_COUNT) {
      return REFUSE("unknown peer \"%.*s\"; list cublas, ggml, openblas or clblast, or say none",
                    (int)length, name);
    }
    named[nth] = true;
    name += length;
  }
  for (size_t nth = 0; nth < PEER_COUNT; nth++) {
    if (names ? named[nth] : !PEERS[nth]->is_for_weights)
      chosen->peers[chosen->count++] = PEERS[nth];
  }
  return TW_OK;
}

tw_status peers_open(const session *on, bool required, peer_list *list, tw_error *error) {
  const size_t wanted = list->count;
  list->count = 0;
  for (size_t nth = 0; nth < wanted; nth++) {
    const peer *each = list->peers[nth];
    const tw_status status = each->open(on, list->versions[list->count], error);
    if (status == TW_OK) {
      list->peers[list->count++] = each;
    } else if (required) {
      return prefix_error(error, "%s", each->name);
    } else if (on->verbose) {
      print_note("no %s: %s", each->name, error->message);
    } else if (status != TW_UNSUPPORTED) {
      list->missing[list->missing_count++] = each;
    }
  }
  return TW_OK;
}

void peers_note_missing(const peer_list *list) {
  for (size_t nth = 0; nth < list->missing_count; nth++) {
    print_note("no %s to compare with; -v says why", list->missing[nth]->name);
  }
}

tw_status load_library(const char *const *files, const symbol *symbols, tw_error *error) {
  void *library = NULL;
  tw_short_name reason = {""};
  for (size_t nth = 0; files[nth] && !library; nth++)
    library = tw_load_library(files[nth], &reason);
  if (!library) return FAIL(error, TW_IO_FAILED, "%s", reason.text);
  for (; symbols->name; symbols++) {
    const tw_any_function address = tw_find_function(library, symbols->name);
    if (!address) return FAIL(error, TW_IO_FAILED, "%s lacks %s", files[0], symbols->name);
    memcpy(symbols->function_pointer, &address, sizeof address);
  }
  return TW_OK;
}
