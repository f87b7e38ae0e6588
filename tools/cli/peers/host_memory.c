// Where the peers that run on the CPU keep their operands.
#include <string.h>

#include "common/fail.h"
#include "peers/peer.h"

static tw_status host_create(const session *on, size_t size, void **buffer, tw_error *error) {
  (void)on;
  *buffer = tw_aligned_create(256, size);
  return *buffer ? TW_OK : NO_MEMORY(error);
}

static tw_status host_write(const session *on, void *buffer, size_t offset, const void *bytes,
                            size_t size, tw_error *error) {
  (void)on, (void)error;
  memcpy((char *)buffer + offset, bytes, size);
  return TW_OK;
}

static tw_status host_read(const session *on, void *buffer, size_t offset, void *bytes, size_t size,
                           tw_error *error) {
  return host_write(on, bytes, 0, (char *)buffer + offset, size, error);
}

static tw_status host_repeat(const session *on, void *buffer, size_t offset, size_t size,
                             tw_error *error) {
  return host_write(on, buffer, offset, buffer, size, error);
}

static tw_status host_finish(const session *on, tw_error *error) {
  (void)on, (void)error;
  return TW_OK;
}

const memory HOST_MEMORY = {host_create, tw_aligned_destroy, host_write,
                            host_read,   host_repeat,        host_finish};
