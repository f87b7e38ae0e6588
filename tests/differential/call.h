// One call of a kernel: its shape, where its operands lie, and its scalars.
#ifndef TW_TESTS_CALL_H
#define TW_TESTS_CALL_H

#include "subject.h"

// All but its values. The kernel is chosen for case 0, and serves the others too.
void lay_out_case(const subject *kernel, size_t nth, host_case *host);

// The largest power of two, up to 16, that divides every matrix's offset and strides, in bytes.
size_t case_alignment(const host_case *host);

#endif
