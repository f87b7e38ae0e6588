// Cases whose values a test writes, and whose results it knows.
#ifndef TW_TESTS_KNOWN_ANSWER_H
#define TW_TESTS_KNOWN_ANSWER_H

#include "harness.h"

// With aligned operands, and no values yet. The caller releases it.
host_case blank_case(tw_problem problem);

// Gives every element of the role that value.
void fill_case(host_case *host, tw_role role, double value);

typedef double (*known_answer)(const void *user, size_t row, size_t col);

// Of a case of one matrix that has run. Each result must be within `tolerance` of the answer,
// relative to it, and an infinity or a NaN must be met exactly.
tw_status expect_output(const device_case *run, known_answer answer, const void *user,
                        double tolerance, tw_error *error);
// These run the case first. Warnings of the device's own log fail them too.
tw_status expect_answers(const test_device *device, const host_case *host, known_answer answer,
                         const void *user, double tolerance, tw_error *error);
tw_status expect_everywhere(const test_device *device, const host_case *host, double answer,
                            double tolerance, tw_error *error);

// The config of the nth tile that multiplies f16 on the device, or NULL past the last. The matrix
// tiles come first, and are small enough to emulate.
const char *tile_config(const test_device *device, size_t nth);

#endif
