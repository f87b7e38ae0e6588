#include "config.h"

#include <stdio.h>
#include <string.h>

#include <tilewright/recipe.h>

#include "call.h"
#include "formats.h"

// Alternatives for a config's items, separated by spaces, and the odds that one is offered.
typedef struct choice {
  size_t one_in;
  const char *items;
} choice;

static const char PLAIN_TILES[] = "tile=register tile=register,plane_dim=8 tile=vecmat tile=dot";
static const char CPU_MATRIX_TILES[] =
    "tile=mma tile=mma tile=mma tile=wmma tile=wmma-rdna4 tile=mfma tile=dpas";
static const char GPU_MATRIX_TILES[] =
    "tile=mma tile=mma tile=mma tile=mma tile=wgmma tile=wgmma tile=wgmma tile=wgmma tile=wgmma "
    "tile=wmma tile=mfma tile=dpas";

// Each multiply that an emulated tile unrolls costs a CPU's compiler seconds.
static const choice SMALL_STAGE[] = {
    {1,
     "planes=1,stage_m=16,stage_n=16 planes=2,partitions_m=2,stage_m=32,stage_n=16 "
     "planes=2,partitions_k=2,stage_m=16,stage_n=16"},
    {1, "stage_k=32"},
    {1, "pipeline=simple pipeline=simple pipeline=double"},
};

static const choice CHOICES[] = {
    {2, "pack=on pack=on lhs.pack=on rhs.pack=on pack=off"},
    {3, "swap=on swap=on swap=off"},
    {3, "split_k=0 split_k=2 split_k=3 split_k=7"},
    {4,
     "pipeline=naive pipeline=simple pipeline=double pipeline=ordered pipeline=multistage "
     "pipeline=specialized"},
    {4, "writer=direct writer=staged writer=tma"},
    {6,
     "lhs.loader=direct lhs.loader=sync-full-cyclic lhs.loader=sync-partial-cyclic "
     "lhs.loader=async-partial-strided lhs.loader=async-partial-tma"},
    {6,
     "rhs.loader=direct rhs.loader=sync-full-strided rhs.loader=sync-partial-tilewise "
     "rhs.loader=async-partial-cyclic rhs.loader=async-partial-tma"},
    {8,
     "lhs.stage_layout=row-major lhs.stage_layout=col-major rhs.stage_layout=row-major "
     "rhs.stage_layout=col-major"},
    {8, "lhs.vector_size=1 lhs.vector_size=4 rhs.vector_size=1 rhs.vector_size=2"},
    {6, "schedule=row schedule=col schedule=banded"},
    {6, "persistent=on persistent=off"},
    {6, "partitions_k=2 partitions_k=3 partitions_k=4"},
    {4, "consumers=2"},
};

// Earlier releases' tuners saved these, and they round some of the problems that an entry serves.
static const char NARROW_STAGES[] =
    "stage_dtype=f16 stage_dtype=f16 stage_dtype=bf16 stage_dtype=e4m3 lhs.stage_dtype=f16 "
    "rhs.stage_dtype=f16 lhs.stage_dtype=e4m3 rhs.stage_dtype=e5m2 rhs.stage_dtype=bf16";

typedef struct drawing {
  dice roll;
  tw_problem problem;
  const tw_profile *profile;
  char pins[CONFIG_CAPACITY];
  char complete[CONFIG_CAPACITY];  // what the library makes of the pins
  size_t refused;
} drawing;

bool config_has(const char *config, const char *item) {
  const size_t length = strlen(item);
  for (const char *at = config; (at = strstr(at, item)); at++) {
    if ((at == config || at[-1] == ',') && (at[length] == ',' || !at[length])) return true;
  }
  return false;
}

static void offer(drawing *draw, const char *items) {
  size_t count = 1;
  for (const char *at = items; *at; at++) count += *at == ' ';
  for (size_t skipped = below(&draw->roll, count); skipped > 0; skipped--)
    items += strcspn(items, " ") + 1;
  const size_t kept = strlen(draw->pins);
  snprintf(draw->pins + kept, sizeof draw->pins - kept, "%s%.*s", kept ? "," : "",
           (int)strcspn(items, " "), items);
  draw->problem.config = draw->pins;
  tw_recipe *recipe = NULL;
  if (tw_recipe_create(&draw->problem, draw->profile, &recipe, NULL) == TW_OK) {
    snprintf(draw->complete, sizeof draw->complete, "%s", tw_recipe_config(recipe));
  } else {
    draw->pins[kept] = '\0';
    draw->refused++;
  }
  tw_recipe_destroy(recipe);
}

static void offer_each(drawing *draw, const choice *choices, size_t count) {
  for (size_t nth = 0; nth < count; nth++) {
    if (one_in(&draw->roll, choices[nth].one_in)) offer(draw, choices[nth].items);
  }
}

static bool pins_tile(const drawing *draw) { return strstr(draw->pins, "tile="); }

static void draw_small_stage(drawing *draw) {
  offer_each(draw, SMALL_STAGE, TW_COUNT(SMALL_STAGE));
  if (!strstr(draw->pins, "planes=")) offer(draw, "planes=1,stage_m=16,stage_n=16");
  if (!strstr(draw->pins, "stage_k=")) offer(draw, "stage_k=64");
}

static void draw_keys(drawing *draw, bool on_gpu) {
  // Most types suit only some of the matrix tiles, so a refusal gets another try.
  for (int tries = one_in(&draw->roll, 4) ? 0 : 3; tries > 0 && !pins_tile(draw); tries--)
    offer(draw, on_gpu ? GPU_MATRIX_TILES : CPU_MATRIX_TILES);
  if (!pins_tile(draw) && one_in(&draw->roll, 2)) offer(draw, PLAIN_TILES);
  if (!on_gpu && *draw->pins && !config_has(draw->complete, "plane_dim=1")) draw_small_stage(draw);
  offer_each(draw, CHOICES, TW_COUNT(CHOICES));
}

static void draw_pins(drawing *draw, subject *kernel) {
  if (one_in(&draw->roll, 8)) offer(draw, "stage_dtype=f16 stage_dtype=bf16");
  if (*draw->pins) kernel->pinned_stage = strstr(draw->pins, "bf16") ? TW_BF16 : TW_F16;
  draw_keys(draw, kernel->on_gpu);
  memcpy(kernel->pins, draw->pins, CONFIG_CAPACITY);
}

static void draw_entry(drawing *draw, subject *kernel) {
  if (one_in(&draw->roll, 2)) offer(draw, NARROW_STAGES);
  draw_keys(draw, kernel->on_gpu);
  // A tuner writes every key, and a person only some.
  memcpy(kernel->tuned, one_in(&draw->roll, 3) ? draw->pins : draw->complete, CONFIG_CAPACITY);
}

size_t draw_config(subject *kernel, const host_case *first, const tw_profile *profile) {
  drawing draw = {dice_of(kernel->seed, STREAM_OF_CONFIG), first->spec.problem, profile};
  const size_t way = below(&draw.roll, 4);
  if (way == 0)
    kernel->portable_only = one_in(&draw.roll, 4);
  else if (way == 1)
    draw_entry(&draw, kernel);
  else
    draw_pins(&draw, kernel);
  return draw.refused;
}

void format_tuning_file(const subject *kernel, const host_case *first, const tw_profile *profile,
                        tw_text *file) {
  const tw_problem *problem = &first->spec.problem;
  const bool scaled = is_scaled(&problem->a_scaling) || is_scaled(&problem->b_scaling);
  tw_text_printf(file, "tilewright_tuning = 1\n%s | %s,%s,%s%s%s", tw_profile_name(profile),
                 format_name(problem->a.dtype), format_name(problem->b.dtype),
                 format_name(first->arrays[first->output].dtype), precision_suffix(problem),
                 scaled ? ", scaled" : "");
  tw_text_printf(file, " | %c%c%c", "nt"[problem->a.layout], "nt"[problem->b.layout],
                 "nt"[problem->c.layout]);
  tw_text_printf(file, " | %zu | %zux%zux%zux%zu | %s\n", case_alignment(first), problem->m,
                 problem->n, problem->k, first->batch[0] * first->batch[1], kernel->tuned);
}
