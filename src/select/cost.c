// Estimates the time of a call from the profile alone.
#include <math.h>

#include "base/numbers.h"
#include "generate/launch.h"
#include "model/slots.h"
#include "select/seeds.h"

float tw_estimate(const tw_request *request, const tw_seed *seed, tw_kernel *kernel, bool may_split) {
  (void)may_split;
  const tw_workload *workload = request->workload;
  const tw_config *config = &kernel->config;
  tw_geometry geometry;
  if (tw_geometry_of(kernel, workload, &geometry, NULL) != TW_OK || geometry.workspace_bytes > request->workspace_limit) return -1;
  const double waves = (double)tw_ceil_div(geometry.jobs, request->profile->compute_units);
  const double rate = request->profile->flops_per_clock * 1e6 * request->profile->clock_mhz * seed->efficiency * (config->tile >= TW_TILE_MMA ? 16 : 1);
  return (float)(waves * 2 * geometry.block_m * geometry.block_n * (double)tw_round_up(workload->k + 1, kernel->tile.minds_edges ? 1 : config->stage_k) / rate);
}
