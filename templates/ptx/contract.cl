// NVIDIA's instructions. All of the inline assembly is in this folder, for other slots to call.
// Uses: plane schedule tile reader sync

#define USES_PTX 1        // ptx/warp and ptx/convert are there
#define USES_PTX_PAIRS 1  // and the device converts pairs of 16-bit floats
#define USES_PTX_FP8 1    // and of 8-bit ones
#define NEEDS_RETARGET 1
#define BOUNDS_WAITS 0    // a wait at a gate gives up after a while

#define TENSOR_MAPS 5  // of a work-group
#define TENSOR_MAP_BYTES 128
#define TENSOR_MAPS_AT 0  // in local memory

// How matrix instructions spell their types and registers.
#define PTX_TYPES "f32.f16.f16"
#define PTX_SUM "f32"
#define WORD_REGISTER "r"
#define SUM_REGISTER "f"
#define MULTIPLIES_IN_QUARTERS 0  // f64, before Hopper
#define WGMMA_NAMES "%3,%4,%5,%6,%7,%8,%9,%10"

#include "warp.cl"
#include "convert.cl"
#include "quick.cl"
#include "cp_async.cl"
#include "read_once.cl"
#include "quarters.cl"
#include "eight_columns.cl"
#include "mbarrier.cl"
#include "retarget.cl"
#include "tensor_map.cl"
#include "boxes.cl"
#include "wgmma_lists.cl"
#include "wgmma.cl"
