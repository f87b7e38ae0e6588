// What every fragment may use. This folder has no variants.
//
// A contract is never part of a kernel. It lists its slot's constants, with sample values; includes
// the fragments that all variants share; and declares what a variant defines. A name with `operand`
// or `OPERAND` in it stands for one with `lhs` and one with `rhs`. A comment "or N" gives another
// value with which fragments are compiled. Uses: target plane tile pipeline sync loader writer
// ptx

#define PLANE_DIM 32         // units in a plane; or 1
#define PLANES 4             // that multiply
#define CONSUMERS 1          // sets of those, that take blocks in turn; or 2
#define BLOCK_PLANES 4       // that between them hold one set of a block's sums; or 2
#define FIRST_LOAD_UNIT 0    // past those planes, where others only load
#define TEAMS 1              // in a work-group; or 2
#define GROUP_UNITS 128      // in a work-group; or 1
#define CAPS_REGISTERS 0     // so that several work-groups fit a compute unit
#define TEAM_BYTES 4096      // of local memory
#define LOCAL_ALIGNMENT 128  // of that memory
#define STAGE_M 64
#define STAGE_N 64
#define STAGE_K 16
#define STAGES 3  // buffers; or 1

#define SUM float  // the type of the sums
#define SUM_IS_INTEGER 0
#define RESULT float  // the type of alpha, beta and the epilogue's arithmetic
#define USES_F64 0

// The kernels' names, their parameters, and the buffers among those that are only read.
#define MATMUL matmul
#define REDUCE reduce
#define INPUTS lhs, rhs, c, bias, lhs_scales, lhs_zero_points, rhs_scales, rhs_zero_points, \
    lhs_source, rhs_source, ends, lhs_indices, alphas, betas
#define PARAMETERS                                                                            \
  problem sizes, RESULT alpha, RESULT beta, global uchar *out, input lhs, input rhs, input c, \
      input bias, input lhs_scales, input lhs_zero_points, input rhs_scales,                  \
      input rhs_zero_points, input lhs_source, input rhs_source, input ends,                  \
      input lhs_indices, input alphas, input betas, global uchar *workspace
#define EXTRAS 3  // numbers that follow their strides; or 0
#define USES_WORKSPACE 1
#define RESUMES_SEARCH 1  // for the group of each next job

// The generator spells these out. VECTOR(float, 4) is float4, and VECTOR(float, 1) is float.
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define VECTOR(stem, width) JOIN(stem, JOIN(WIDTH_, width))
#define CONVERT(type, width) JOIN(convert_, VECTOR(type, width))
#define REINTERPRET(type, width) JOIN(as_, VECTOR(type, width))

#include "prelude.cl"
#include "place.cl"
#include "arguments.cl"
#include "worker.cl"
#include "ring.cl"
#include "prepare.cl"
