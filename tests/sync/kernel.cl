// A kernel in host C. Each `#include <...cl>` is what the generator composed for a real kernel, and
// the rest stands in for the hardware and for the slots that take no part in the protocol.
#include <constants.cl>

#include "buffers.h"
#include "mbarrier.h"
#include "model.h"
#include "units.h"

// ---- OpenCL and PTX
typedef unsigned uint;
#define INLINE static
#define UNROLL
#define NO_UNROLL
#define get_group_id(dimension) 0
#define get_num_groups(dimension) 1
#define cpu_barrier()
#define plane_barrier meet_plane
#define shared_address(address) (address)
#define INIT_GATE gate_init
#define SET_REGISTERS(way, count) meet_plane()
#define MEET(how, nth, units) meet_units(nth, units, how[0] == 's')
#define await_copies await_errands_in_order

#include <common/place.cl>
#include <common/ring.cl>
#include <box_shape.cl>

// ---- Jobs, and windows that know only the number of their stage
typedef struct {
  const problem *sizes;
  uint memory, team, unit, plane, lane;
} worker;

INLINE uint load_unit(const worker *self) { return self->unit - FIRST_LOAD_UNIT; }

typedef struct {
  uint nth;
  struct {
    place size;
  } out;
} job;

INLINE job nth_job(const worker *self, uint nth) { return (job){nth}; }

#include <schedule/iterator.cl>

typedef struct {
  uint stage;
  place at;
} window;

typedef struct {
  window lhs, rhs;
  int left;
} cursor;

INLINE cursor start_of(const worker *self, job work) {
  const uint *first = &self->sizes->first_stages[work.nth];
  return (cursor){{first[0]}, {first[0]}, first[1] - first[0]};
}

INLINE int stages_left(const cursor *at) { return at->left; }

INLINE void advance(cursor *at) {
  *at = (cursor){{at->lhs.stage + 1}, {at->rhs.stage + 1}, at->left - 1};
}

// ---- Loaders. An address in a stage has its buffer and the stage's number in the high bits.
#define BUFFER_SHIFT 18
#define STAGE_SHIFT 23
#define ADDRESS(buffer, view) ((view).stage << STAGE_SHIFT | (buffer) << BUFFER_SHIFT)
#define lhs_buffer(slot) (LHS_LASTS_ROUND ? (slot).phase : (slot).buffer)
#define lhs_in_bytes(at) (at)
#define rhs_buffer(slot) (RING_BUFFERS + (slot).buffer)
#define lhs_stage_of(self, view, slot) ADDRESS(lhs_buffer(slot), view)
#define rhs_stage_of(self, view, slot) ADDRESS(rhs_buffer(slot), view)
#define min(a, b) ((a) < (b) ? (a) : (b))
typedef int strides, input;
// An edge cuts the boxes of Lhs short, and not those of Rhs.
static const struct {
  uint m, n, k;
  strides lhs, rhs;
} EXTENTS = {37, 1000};
#define prepare_boxes(self, of)
#define load_box(self, box, corner, to, gate) load_whole_box(to, box, gate)

INLINE void load_whole_box(uint to, box_shape box, uint gate) {
  copy_box((to >> BUFFER_SHIFT) % (2 * RING_BUFFERS), to >> STAGE_SHIFT,
           box.slices * box.length * box.element_bytes, gate);
}

#include <sync/gate_pairs.cl>
#include <loader/share.cl>
#include <boxes.cl>
#include <loaders.cl>

// The last few units that multiply each stand for those that copy one box.
INLINE void copy_boxes(const worker *self, boxed_array of, window view, uint stage) {
  if (FIRST_LOAD_UNIT - self->unit <= of.count)
    copy_part((stage >> BUFFER_SHIFT) % (2 * RING_BUFFERS), view.stage);
}

// ---- The tile. Its reads end as late as they may.
typedef struct {
  uint stage;
  ring_slot slot;
} stage_pair;

INLINE stage_pair stages_at(const worker *self, const cursor *at, ring_slot slot) {
  return (stage_pair){at->lhs.stage, slot};
}

typedef struct {
  uint stages;
} tile_sums;

// The first job from this one on that is the consumer's.
INLINE uint own_job(const worker *self, uint nth) {
  while (nth % CONSUMERS != self->plane / BLOCK_PLANES % CONSUMERS) nth++;
  return nth;
}

static struct {
  uint next_job, stages_begun, stages_ended;
  ring_slot slots[RING_BUFFERS];  // of the reads that go on
} progress[MAX_UNITS];

#define OWN progress[this_unit()]

INLINE void end_reads(uint but_last) {
  for (; OWN.stages_ended + but_last < OWN.stages_begun; OWN.stages_ended++) {
    const ring_slot slot = OWN.slots[OWN.stages_ended % RING_BUFFERS];
    if (LHS_PARTS) end_reading(lhs_buffer(slot));
    if (RHS_PARTS) end_reading(rhs_buffer(slot));
  }
}

INLINE void tile_begin(tile_sums *sums) { sums->stages = 0; }

INLINE void tile_see_stores(void) {
  if (TILE_READS_BOXES) fence_stores();
}

// The lanes of a plane meet at each of wgmma's instructions.
INLINE void multiply_stages(const worker *self, tile_sums *sums, stage_pair from) {
  if (TILE_READS_BOXES) meet_plane();
  if (from.stage != self->sizes->first_stages[OWN.next_job] + sums->stages)
    fault("stage %u is multiplied out of turn", from.stage);
  const uint lhs_came_at = from.stage - LHS_LASTS_ROUND * from.slot.buffer;
  if (LHS_PARTS) begin_reading(lhs_buffer(from.slot), lhs_came_at, LHS_PARTS, TILE_READS_BOXES);
  if (RHS_PARTS) begin_reading(rhs_buffer(from.slot), from.stage, RHS_PARTS, TILE_READS_BOXES);
  OWN.slots[OWN.stages_begun++ % RING_BUFFERS] = from.slot;
  sums->stages++;
  if (TILE_IS_ASYNC) return;
  let_others_run();
  end_reads(0);
}

INLINE void await_reads(uint but_last) {
  if (!TILE_IS_ASYNC) return;
  let_others_run();
  end_reads(but_last);
  meet_plane();
}

INLINE void tile_wait_for_earlier(void) { await_reads(1); }
INLINE void tile_wait(tile_sums *sums) { await_reads(0); }

// ---- The writer
static bool writer_is_ready;

INLINE void writer_prepare(const worker *self) {
  let_others_run();
  meet_plane();
  writer_is_ready = true;
}

INLINE void write_job(const worker *self, job work, const tile_sums *sums) {
  if (OUT_USES_ENGINE && !writer_is_ready) fault("a job is written before the writer is ready");
  const uint *first = &self->sizes->first_stages[work.nth];
  if (work.nth != OWN.next_job) fault("job %u is written out of turn", work.nth);
  OWN.next_job = own_job(self, work.nth + 1);
  if (sums->stages != first[1] - first[0] || OWN.stages_ended != OWN.stages_begun)
    fault("job %u is written before all its stages are multiplied", work.nth);
  let_others_run();
}

INLINE void writer_finish(void) {}
#define stage_array(self, part) (void)0  // a plane stages for itself, with no gate

// ---- The protocol
#include <sync/gates.cl>
#include <pipeline/load.cl>
#include <pipeline/specialized.cl>

static void run(const problem *sizes, uint unit) {
  const worker self = {sizes, .unit = unit, .plane = unit / PLANE_DIM, .lane = unit % PLANE_DIM};
  OWN.stages_begun = OWN.stages_ended = 0;
  static uint begun;
  if (begun++ % GROUP_UNITS == 0) writer_is_ready = false;
  if (self.plane < PLANES) OWN.next_job = own_job(&self, 0);
  run_pipeline(&self);
  if (self.plane < PLANES && OWN.next_job < sizes->jobs) fault("a job is not written");
}

_Static_assert(PLANE_DIM == PLANE_UNITS && STAGES <= RING_BUFFERS, "the model has other sizes");
const modelled_kernel KERNEL = {GROUP_UNITS, STAGES, CONSUMERS, LHS_LASTS_ROUND ? STAGES : 1,
                                PERSISTENT, OUTPUT_HAS_GATE, run};
