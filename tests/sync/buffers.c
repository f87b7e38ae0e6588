#include "buffers.h"

#include <string.h>

#include "mbarrier.h"
#include "units.h"

typedef struct {
  unsigned stage, parts_under_way, parts_landed, readers;
  unsigned unfenced_parts, unfenced_parts_of[MAX_UNITS];
  unsigned landed_at;  // the time of the last part that a unit wrote
} watched_buffer;

static watched_buffer buffers[2 * RING_BUFFERS];
static unsigned now, fenced_at[MAX_UNITS];

void forget_buffers(void) { memset(buffers, 0, sizeof buffers); }

static void begin_writing(unsigned buffer, unsigned stage) {
  watched_buffer *into = &buffers[buffer];
  if (into->readers) fault("a buffer is written while it is read");
  if (into->stage != stage) {
    if (into->parts_under_way) fault("a buffer is written with two stages at once");
    *into = (watched_buffer){.stage = stage};
  }
  into->parts_under_way++;
}

static watched_buffer *land(unsigned buffer) {
  buffers[buffer].parts_under_way--;
  buffers[buffer].parts_landed++;
  return &buffers[buffer];
}

static void land_units_part(const errand *copy) {
  watched_buffer *into = land(copy->buffer);
  into->unfenced_parts++;
  into->unfenced_parts_of[copy->unit]++;
  into->landed_at = ++now;
}

static void land_box(const errand *copy) {
  land(copy->buffer);
  gate_count_landed(copy->gate, copy->bytes);
}

void store_part(unsigned buffer, unsigned stage) {
  begin_writing(buffer, stage);
  land_units_part(&(errand){.unit = this_unit(), .buffer = buffer});
}

void copy_part(unsigned buffer, unsigned stage) {
  begin_writing(buffer, stage);
  start_errand((errand){land_units_part, .is_in_order = true, .buffer = buffer});
}

void copy_box(unsigned buffer, unsigned stage, unsigned bytes, unsigned gate) {
  begin_writing(buffer, stage);
  start_errand((errand){land_box, .buffer = buffer, .gate = gate, .bytes = bytes});
  let_others_run();
}

void fence_stores(void) {
  const unsigned unit = this_unit();
  fenced_at[unit] = ++now;
  for (unsigned nth = 0; nth < 2 * RING_BUFFERS; nth++) {
    buffers[nth].unfenced_parts -= buffers[nth].unfenced_parts_of[unit];
    buffers[nth].unfenced_parts_of[unit] = 0;
  }
}

void begin_reading(unsigned buffer, unsigned stage, unsigned parts, bool needs_fence) {
  watched_buffer *from = &buffers[buffer];
  if (from->stage > stage) fault("a buffer is written before it is read");
  if (from->stage < stage || from->parts_under_way || from->parts_landed != parts)
    fault("a buffer is read before it is whole");
  if (needs_fence && from->unfenced_parts && fenced_at[this_unit()] < from->landed_at)
    fault("a buffer is read with no fence after its stores");
  from->readers++;
}

void end_reading(unsigned buffer) { buffers[buffer].readers--; }
