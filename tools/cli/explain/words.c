// Describes a kernel from its config and its sizes, so that the words are true whatever was pinned.
#include <inttypes.h>
#include <string.h>

#include "common/messages.h"
#include "common/numbers.h"
#include "explain/explain.h"

enum { SHOWN_CANDIDATES = 5 };

// Estimates that are nearer than this say nothing about which kernel is the faster.
static const double CLEAR_GAIN = 1.15;

const char *side_name(tw_side side) { return side == TW_LHS ? "lhs" : "rhs"; }

short_text operand_setting(const tw_inspection *kernel, tw_side side, const char *key) {
  short_text setting;
  const size_t used =
      (size_t)snprintf(setting.text, sizeof setting.text, "%s.%s", side_name(side), key);
  const short_text value = config_value(kernel->config, setting.text);
  snprintf(setting.text + used, sizeof setting.text - used, "=%.64s", value.text);
  return setting;
}

// Only one that is outside the repertoire can follow with a lower estimate.
static bool repertoire_decides(const tw_inspection *kernel) {
  for (size_t nth = 1; nth < kernel->candidate_count; nth++)
    if (kernel->candidates[nth].seconds < kernel->candidates[0].seconds) return true;
  return false;
}

static void print_reason(const options *given, const tw_inspection *kernel) {
  const char *pinned = given->spec.configs[0];
  if (kernel->origin) {
    print_text("Why        %s", kernel->origin);
  } else if (kernel->candidate_count == 1) {
    print_text("Why        the only candidate");
  } else {
    print_text("Why        the lowest estimate of %zu candidates%s", kernel->candidate_count,
               !kernel->candidates[0].is_chosen ? ", among those that the driver accepts"
               : repertoire_decides(kernel)     ? ", among the few that are kept to save compiles"
                                                : "");
  }
  putchar('\n');
  if (kernel->seconds > CLEAR_GAIN * kernel->candidates[0].seconds) {
    printf("%11sthe default is estimated to beat it: %.1f us against %.1f; `tune` times it anew\n",
           "", kernel->candidates[0].seconds * 1e6, kernel->seconds * 1e6);
  }
  if (pinned) PRINT_LINE("Pinned     %s", pinned);
}

static void print_keys(const char *config) {
  static const char *const KEYS[] = {"tile",   "tile_m", "tile_n",  "tile_k",
                                     "planes", "writer", "schedule"};
  fputs("Keys       ", stdout);
  for (size_t nth = 0; nth < COUNT(KEYS); nth++) {
    printf("%s%s=%s", nth ? "," : "", KEYS[nth], config_value(config, KEYS[nth]).text);
  }
  puts(" (-v: all)");
}

static void print_operand(const tw_inspection *kernel, tw_side side) {
  const tw_inspected_operand *operand = &kernel->operands[side];
  printf("%-11s%s", side == TW_LHS ? "A" : "B", operand_setting(kernel, side, "loader").text);
  if (!operand->has_stage) {
    puts(": tiles read it from global memory");
    return;
  }
  printf(", transfer: %s, tasks: %u", operand->transfer, operand->tasks);
  if (operand->max_round_plane_count) {
    printf(", max_round_plane_count: %u", operand->max_round_plane_count);
  }
  printf("\n%11s%u x %u %s in %u bytes, buffers: %u\n", "", operand->rows, operand->cols,
         tw_dtype_name(operand->dtype), operand->buffer_bytes, operand->buffers);
}

static void print_pack(const tw_inspection *kernel, tw_side side) {
  const tw_inspected_operand *operand = &kernel->operands[side];
  if (!operand->packed_bytes) return;
  printf("Pack       %s is first copied, as %s %s, into %" PRIu64 " bytes of the workspace",
         side == TW_LHS ? "A" : "B",
         strchr(operand_setting(kernel, side, "stage_layout").text, '=') + 1,
         tw_dtype_name(operand->packed_dtype), operand->packed_bytes);
  if (kernel->panels > 1) printf(", for each of %" PRIu64 " panels", kernel->panels);
  putchar('\n');
}

void print_kernel(const options *given, const char *device, const tw_inspection *kernel) {
  char problem[SPEC_TEXT_CAPACITY];
  spec_format(&given->spec, problem);
  PRINT_LINE("Kernel     %s", describe_config(kernel->config).text);
  PRINT_LINE("Problem    %s, on %s", problem, device);
  print_reason(given, kernel);
  if (given->verbose) {
    printf("Config     %s\n", kernel->config);
  } else {
    print_keys(kernel->config);
  }
  printf("\nLaunch     work-groups: %zu, units in each: %u, parts of k: %u, workspace: %zu bytes\n",
         kernel->work_groups, kernel->units, kernel->parts_of_k, kernel->workspace_bytes);
  printf("Local      %u of %u bytes\n", kernel->local_bytes, kernel->local_limit);
  printf("Registers  about %u of %u%s for a unit\n", kernel->registers, kernel->register_limit,
         kernel->counts_register_bytes ? " bytes" : "");
  printf("Needs     %s\n", *kernel->features ? kernel->features : " only OpenCL 1.2");
  print_pack(kernel, TW_LHS);
  print_pack(kernel, TW_RHS);
  print_operand(kernel, TW_LHS);
  print_operand(kernel, TW_RHS);
}

void print_candidates(const options *given, const tw_inspection *kernel) {
  const size_t count = kernel->candidate_count;
  const size_t shown = given->verbose ? count : MIN(count, SHOWN_CANDIDATES);
  printf("\nThe best %zu of %zu candidates, by estimated time; nothing was measured:\n", shown,
         count);
  for (size_t nth = 0; nth < shown; nth++) {
    const tw_inspected_candidate *each = &kernel->candidates[nth];
    printf("%c %10.1f us  %s\n", each->is_chosen ? '*' : ' ', each->seconds * 1e6,
           given->verbose ? each->config : describe_config(each->config).text);
  }
}
