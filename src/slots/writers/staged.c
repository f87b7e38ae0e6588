// A patch passes through local memory, so that neighbouring lanes store neighbouring lines.
#include "base/numbers.h"
#include "slots/writer.h"

static tw_status derive(tw_kernel *kernel, tw_error *error) {
  (void)error;
  tw_writer_plan *writer = &kernel->writer;
  const uint32_t bytes = tw_element_bytes(kernel->own_signature.out.dtype);
  // The padding spreads a column of the patch over the banks.
  writer->pitch = (uint32_t)tw_round_up((uint64_t)writer->length * bytes, 16) + 16;
  writer->bytes = writer->slices * writer->pitch;
  writer->buffers = 1;
  writer->line = tw_lowest_bit(writer->length | tw_or_one(writer->alignment / bytes));
  return TW_OK;
}

const tw_writer tw_writer_staged = {
    .name = "staged",
    .fragment = "writer/staged",
    .gathers = true,
    .derive = derive,
};
