#include "peer.h"

#include <dlfcn.h>
#include <string.h>

#include "base/error.h"
#include "base/lines.h"
#include "messages.h"

// The strongest first: a chart shows the ratio to the first that ran.
static const peer *const PEERS[PEER_COUNT] = {&CUBLAS_PEER, &OPENBLAS_PEER, &CLBLAST_PEER};

tw_status peers_choose(const char *names, peer_list *chosen, tw_error *error) {
  *chosen = (peer_list){0};
  if (names && tw_slice_is(tw_slice_of(names), "none")) return TW_OK;
  bool named[PEER_COUNT] = {false};
  tw_slice rest = tw_slice_of(names ? names : "");
  for (bool more = names != NULL; more;) {
    tw_slice name;
    more = tw_slice_split(&rest, ',', &name);
    size_t nth = 0;
    while (nth < PEER_COUNT && !tw_slice_is(name, PEERS[nth]->name)) nth++;
    if (nth == PEER_COUNT) {
      return TW_FAIL(error, TW_INVALID_ARGUMENT,
                     "unknown peer \"%.*s\"; list cublas, openblas or clblast, or say none",
                     TW_SLICE_ARGUMENTS(name));
    }
    named[nth] = true;
  }
  for (size_t nth = 0; nth < PEER_COUNT; nth++) {
    if (named[nth] || !names) chosen->peers[chosen->count++] = PEERS[nth];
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
    } else if (status != TW_UNSUPPORTED || on->verbose) {
      print_note("no %s: %s", each->name, error->message);
    }
  }
  return TW_OK;
}

tw_status load_library(const char *const *files, const symbol *symbols, tw_error *error) {
  void *library = NULL;
  for (size_t nth = 0; files[nth] && !library; nth++) library = dlopen(files[nth], RTLD_LAZY);
  if (!library) return TW_FAIL(error, TW_IO_FAILED, "%s", dlerror());
  for (; symbols->name; symbols++) {
    void *address = dlsym(library, symbols->name);
    if (!address) return TW_FAIL(error, TW_IO_FAILED, "%s lacks %s", files[0], symbols->name);
    memcpy(symbols->function_pointer, &address, sizeof address);
  }
  return TW_OK;
}
