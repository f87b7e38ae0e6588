#include "cache/tuning.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/numbers.h"
#include "platform/clock.h"
#include "platform/threads.h"
#include "problem/problem.h"
#include "scratch.h"
#include "unit.h"
#ifndef _WIN32
#include "other_user.h"
#endif

#ifdef _WIN32
#define NULL_DEVICE "NUL"
#else
#define NULL_DEVICE "/dev/null"
#endif

#define HEADER "tilewright_tuning = 1\n"
#define ENTRY "Some GPU | f32,f32,f32 | nnn | 16 | 1000x512x256 | planes=4,split_k=3"

static tw_workload workload_of(tw_problem problem) {
  problem.struct_size = sizeof problem;
  ASSERT_OK(tw_problem_resolve(&problem, &problem, &failure));
  return tw_workload_of(&problem);
}

static tw_workload shape(size_t m, size_t n, size_t k) {
  return workload_of((tw_problem){.m = m, .n = n, .k = k});
}

static tw_pins pins_of(const char *text) {
  tw_pins pins;
  ASSERT_OK(tw_config_parse(text, &pins, &failure));
  return pins;
}

static void collect(void *user, const char *message) { tw_text_printf(user, "%s\n", message); }

static void refuse(void *user, const char *message) {
  (void)user;
  fail_msg("%s", message);
}

// The keys that a call with these pins gets from the text; "" if no entry serves it.
static const char *served(const char *text, tw_workload workload, const char *pinned) {
  static char found[TW_CONFIG_TEXT_CAPACITY];
  tw_tuning tuning;
  ASSERT_OK(tw_tuning_parse(text, strlen(text), "Some GPU", refuse, NULL, &tuning, &failure));
  const tw_pins pins = pins_of(pinned);
  tw_pins tuned;
  found[0] = '\0';
  if (tw_tuning_find(&tuning, &workload, &pins, &tuned)) tw_pins_format(&tuned, found);
  tw_tuning_release(&tuning);
  return found;
}

static void the_way_a_file_is_typed_makes_no_difference(void **state) {
  (void)state;
  const char *const texts[] = {
      HEADER ENTRY "\n",
      HEADER ENTRY,
      "\xEF\xBB\xBF# mine\r\n\r\nTILEWRIGHT_TUNING=1\r\n" ENTRY " # fast\r\n",
      HEADER "\tSOME  gpu|F32 , F32,f32|N n N|16|1000 X 512 x 256 x 1|PLANES = 4, split_k=3 |\n",
      HEADER "Other GPU | f32,f32,f32 | nnn | 16 | 1000x512x256 | planes=2\n" HEADER ENTRY,
      HEADER "Some GPU | f32,f32,f32 | nnn | 16 | 1000x512x256 | planes=2\n" ENTRY,
      HEADER ENTRY "\nSome GPU | f32,f32,f32 | nnn | 16 | 1024x512x256 | planes=2",
  };
  for (size_t nth = 0; nth < TW_COUNT(texts); nth++) {
    assert_string_equal(served(texts[nth], shape(1000, 512, 256), ""), "planes=4,split_k=3");
  }
}

static void an_entry_serves_its_class_but_keeps_its_split_to_itself(void **state) {
  (void)state;
  assert_string_equal(served(HEADER ENTRY, shape(769, 388, 196), ""), "planes=4");
  assert_string_equal(served(HEADER ENTRY, shape(1024, 512, 256), ""), "planes=4");
  const tw_workload strangers[] = {
      shape(768, 512, 256),
      shape(1025, 512, 256),
      shape(1000, 512, 255),  // less aligned
      workload_of((tw_problem){.m = 1000, .n = 512, .k = 256, .dtype = TW_F16}),
      workload_of((tw_problem){.m = 1000, .n = 512, .k = 256, .b.layout = TW_COL_MAJOR}),
      workload_of((tw_problem){.m = 1000, .n = 512, .k = 256, .precision = TW_PRECISION_TF32}),
  };
  for (size_t nth = 0; nth < TW_COUNT(strangers); nth++) {
    assert_string_equal(served(HEADER ENTRY, strangers[nth], ""), "");
  }
}

static void an_entry_never_changes_a_pinned_key(void **state) {
  (void)state;
  const tw_workload workload = shape(1000, 512, 256);
  assert_string_equal(served(HEADER ENTRY, workload, "planes=8"), "");
  assert_string_equal(served(HEADER ENTRY, workload, "stages=2"), "planes=4,stages=2,split_k=3");
}

static void the_best_under_pins_serves_only_those_pins(void **state) {
  (void)state;
  const tw_workload workload = shape(1000, 512, 256);
  assert_string_equal(served(HEADER ENTRY " | planes=4", workload, ""), "");
  assert_string_equal(served(HEADER ENTRY " | planes=4", workload, "planes=4"),
                      "planes=4,split_k=3");
}

static void a_bad_line_is_reported_by_number_and_the_rest_still_count(void **state) {
  (void)state;
  const char *const cases[][2] = {
      {"Some GPU | f32,f32,f32 | nnn | 16 | 8x8x8", "too few fields"},
      {ENTRY " | planes=4 | more", "too many fields"},
      {" | f32,f32,f32 | nnn | 16 | 8x8x8 | planes=1", "the device"},
      {"Some GPU | f32,f33,f32 | nnn | 16 | 8x8x8 | planes=1", "f32,f33,f32"},
      {"Some GPU | f32,f32,f32 | nn | 16 | 8x8x8 | planes=1", "the layout"},
      {"Some GPU | f32,f32,f32 | nnn | 12 | 8x8x8 | planes=1", "the alignment"},
      {"Some GPU | f32,f32,f32 | nnn | 16 | 8x8x99999999999 | planes=1", "the shape"},
      {"Some GPU | f32,f32,f32 | nnn | 16 | 8x8x8 | plains=1", "plains"},
  };
  for (size_t nth = 0; nth < TW_COUNT(cases); nth++) {
    char text[512];
    (void)snprintf(text, sizeof text, HEADER "\n# note\n%s\n" ENTRY, cases[nth][0]);
    tw_text complaints = {0};
    tw_tuning tuning;
    ASSERT_OK(
        tw_tuning_parse(text, strlen(text), "Some GPU", collect, &complaints, &tuning, &failure));
    assert_int_equal(tuning.count, 1);
    assert_memory_equal(complaints.data, "line 4: ", 8);
    assert_non_null(strstr(complaints.data, cases[nth][1]));
    tw_tuning_release(&tuning);
    free(complaints.data);
  }
}

static tw_status save(const char *path, const char *device, tw_workload workload, uint32_t planes,
                      tw_error *error) {
  tw_config config = {0};
  const tw_config_key *key = NULL;
  for (size_t nth = 0; (key = tw_config_key_at(nth)); nth++) {
    tw_config_set(&config, key, TW_LHS, key->min);
    tw_config_set(&config, key, TW_RHS, key->min);
  }
  config.planes = planes;
  return tw_tuning_save(path, device, &workload, &(tw_pins){0}, &config, error);
}

static uint32_t planes_in(const char *path, const char *device, tw_workload workload) {
  tw_tuning tuning;
  ASSERT_OK(tw_tuning_load(path, device, refuse, NULL, &tuning, &failure));
  tw_pins tuned = {0};
  const size_t line = tw_tuning_find(&tuning, &workload, &(tw_pins){0}, &tuned);
  tw_tuning_release(&tuning);
  return line ? tuned.value.planes : 0;
}

static void saving_replaces_one_entry_and_keeps_what_people_wrote(void **state) {
  (void)state;
  const char *path = scratch_path("tuning.txt");
  const char before[] = "# ours\r\n" HEADER "a line to mend later\r\n" ENTRY " # why\r\n# the end";
  scratch_write(path, before, strlen(before));
  ASSERT_OK(save(path, "Some GPU", shape(1000, 512, 256), 7, &failure));
  ASSERT_OK(save(path, "Some GPU", shape(8, 8, 8), 9, &failure));
  const tw_text after = scratch_read(path);
  assert_memory_equal(after.data, before, strstr(before, ENTRY) - before);
  assert_non_null(strstr(after.data, " # why\r\n# the end\r\nSome GPU | f32,f32,f32 | nnn"));
  assert_null(strstr(after.data, "planes=4"));
  assert_non_null(strstr(after.data, "planes=7"));
  free(after.data);
}

static void any_device_and_any_class_come_back_as_saved(void **state) {
  (void)state;
  const char *path = scratch_path("new/tuning.txt");
  const char *device = "# A|B\n(TM) \xE2\x84\xA2";
  const tw_workload workloads[] = {
      workload_of((tw_problem){.m = 3, .n = 5, .k = 7, .precision = TW_PRECISION_TF32X3}),
      workload_of(
          (tw_problem){.m = 1, .n = 64, .k = 64, .b = {.dtype = TW_Q4_0, .layout = TW_COL_MAJOR}}),
      workload_of((tw_problem){.m = 2,
                               .n = 2,
                               .k = 2,
                               .batch_rank = 1,
                               .batch = {9},
                               .c.batch_strides = {4},
                               .b_scaling.scales.dtype = TW_F16}),
  };
  assert_int_equal(planes_in(path, device, workloads[0]), 0);
  for (uint32_t nth = 0; nth < TW_COUNT(workloads); nth++) {
    ASSERT_OK(save(path, device, workloads[nth], nth + 1, &failure));
  }
  for (uint32_t nth = 0; nth < TW_COUNT(workloads); nth++) {
    assert_int_equal(planes_in(path, device, workloads[nth]), nth + 1);
    assert_int_equal(planes_in(path, "another", workloads[nth]), 0);
  }
}

static void a_file_that_is_not_ours_is_neither_used_nor_changed(void **state) {
  (void)state;
  const char *path = scratch_path("file");
  const char *const texts[] = {"\nDear diary\n", "\ntilewright_tuning = 2\n" ENTRY};
  for (size_t nth = 0; nth < TW_COUNT(texts); nth++) {
    scratch_write(path, texts[nth], strlen(texts[nth]));
    tw_tuning tuning;
    ASSERT_FAILS(tw_tuning_load(path, "x", refuse, NULL, &tuning, &failure), TW_IO_FAILED,
                 "line 2");
    ASSERT_FAILS(save(path, "x", shape(8, 8, 8), 1, &failure), TW_IO_FAILED, "line 2");
    const tw_text after = scratch_read(path);
    assert_string_equal(after.data, texts[nth]);
    free(after.data);
  }
}

#ifndef _WIN32
static void root_leaves_a_user_their_file_and_any_new_folders(void **state) {
  (void)state;
  if (geteuid() != 0) skip();
  assert_int_equal(chown(scratch_path(""), OTHER_USER, OTHER_USER), 0);
  const char *path = scratch_path("config/tilewright/tuning.txt");
  ASSERT_OK(save(path, "x", shape(8, 8, 8), 1, &failure));
  assert_true(is_owned_by(scratch_path("config"), OTHER_USER));
  assert_true(is_owned_by(scratch_path("config/tilewright"), OTHER_USER));
  assert_int_equal(chmod(path, 0640), 0);
  ASSERT_OK(save(path, "x", shape(8, 8, 8), 2, &failure));
  struct stat status;
  assert_true(stat(path, &status) == 0 && (status.st_mode & ACCESSPERMS) == 0640);
  assert_true(is_owned_by(path, OTHER_USER));
  assert_int_equal(planes_in(path, "x", shape(8, 8, 8)), 2);
}

static void links_lead_to_the_saved_entry_and_nothing_is_left_beside_it(void **state) {
  (void)state;
  const char *dangling = scratch_path("link");
  const char *path = scratch_path("new/tuning.txt");
  assert_int_equal(symlink("new/tuning.txt", dangling), 0);
  ASSERT_OK(save(dangling, "x", shape(8, 8, 8), 1, &failure));
  scratch_write(scratch_path("new/tuning.txt.0123abcd.tmp"), "killed", 6);
  ASSERT_OK(save(dangling, "x", shape(8, 8, 8), 2, &failure));
  assert_string_equal(scratch_only_file(scratch_path("new")), path);
  assert_int_equal(link(path, scratch_path("twin")), 0);
  ASSERT_OK(save(scratch_path("twin"), "x", shape(8, 8, 8), 3, &failure));
  assert_int_equal(planes_in(path, "x", shape(8, 8, 8)), 3);
}
#endif

static tw_status rehearse(const char *path, tw_error *error) {
  const tw_workload workload = shape(8, 8, 8);
  return tw_tuning_save(path, "x", &workload, &(tw_pins){0}, NULL, error);
}

static void a_rehearsal_fails_as_saving_would_and_changes_nothing(void **state) {
  (void)state;
  const char *path = scratch_path("tuning.txt");
  ASSERT_OK(rehearse(path, &failure));
  assert_int_not_equal(access(path, F_OK), 0);
  scratch_write(path, HEADER ENTRY, strlen(HEADER ENTRY));
  ASSERT_OK(rehearse(path, &failure));
  const tw_text after = scratch_read(path);
  assert_string_equal(after.data, HEADER ENTRY);
  free(after.data);
  scratch_write(path, "Dear diary", 10);
  ASSERT_FAILS(rehearse(path, &failure), TW_IO_FAILED, "line 1");
  ASSERT_FAILS(rehearse(NULL_DEVICE, &failure), TW_IO_FAILED, "not a regular file");
  ASSERT_FAILS(rehearse(scratch_path(""), &failure), TW_IO_FAILED, "directory");
}

enum { WRITERS = 8, ENTRIES = 6 };

typedef struct entry_writer {
  const char *path;
  uint32_t number, saved;
  tw_thread thread;
} entry_writer;

static atomic_uint finished_writers;

static void save_entries(void *user) {
  entry_writer *self = user;
  for (uint32_t nth = 0; nth < ENTRIES; nth++) {
    const tw_workload workload = shape(4 << self->number, 4 << nth, 4);
    self->saved += save(self->path, "x", workload, 1 + self->number, NULL) == TW_OK;
  }
  // Under Wine, a thread that ends can close a descriptor that another has just opened.
  for (finished_writers++; finished_writers < WRITERS;) tw_sleep(0.01);
}

// The lock belongs to an open file, so threads contend for it as processes do.
static void concurrent_writers_lose_no_entry(void **state) {
  (void)state;
  const char *path = scratch_path("tuning.txt");
  entry_writer writers[WRITERS];
  for (uint32_t nth = 0; nth < WRITERS; nth++) {
    writers[nth] = (entry_writer){path, nth, .thread = {save_entries, &writers[nth]}};
    assert_int_equal(tw_thread_start(&writers[nth].thread, 1 << 20), 0);
  }
  for (size_t nth = 0; nth < WRITERS; nth++) tw_thread_join(&writers[nth].thread);
  for (size_t nth = 0; nth < WRITERS; nth++) assert_int_equal(writers[nth].saved, ENTRIES);
  for (uint32_t writer = 0; writer < WRITERS; writer++) {
    for (uint32_t nth = 0; nth < ENTRIES; nth++) {
      assert_int_equal(planes_in(path, "x", shape(4 << writer, 4 << nth, 4)), 1 + writer);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_way_a_file_is_typed_makes_no_difference),
      cmocka_unit_test(an_entry_serves_its_class_but_keeps_its_split_to_itself),
      cmocka_unit_test(an_entry_never_changes_a_pinned_key),
      cmocka_unit_test(the_best_under_pins_serves_only_those_pins),
      cmocka_unit_test(a_bad_line_is_reported_by_number_and_the_rest_still_count),
      SCRATCH_TEST(saving_replaces_one_entry_and_keeps_what_people_wrote),
      SCRATCH_TEST(any_device_and_any_class_come_back_as_saved),
      SCRATCH_TEST(a_file_that_is_not_ours_is_neither_used_nor_changed),
#ifndef _WIN32
      SCRATCH_TEST(root_leaves_a_user_their_file_and_any_new_folders),
      SCRATCH_TEST(links_lead_to_the_saved_entry_and_nothing_is_left_beside_it),
#endif
      SCRATCH_TEST(a_rehearsal_fails_as_saving_would_and_changes_nothing),
      SCRATCH_TEST(concurrent_writers_lose_no_entry),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
