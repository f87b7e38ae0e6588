// The known-answer run of each vendor feature. Shapes are ragged, and several stages deep.
#include "base/numbers.h"
#include "select/select.h"

#define SMALL "stage_m=64,stage_n=64,split_k=0,swap=off,"
#define MATRIX(tile) "tile=" tile ",emulate=off,writer=direct,loader=sync-partial-cyclic," SMALL

static const struct {
  tw_feature feature;
  tw_feature_trial trial;
} TRIALS[] = {
    {TW_FEATURE_SUB_GROUPS,
     {3, 37, 1000, TW_F32, "tile=vecmat,plane=sub-group,lanes_n=1,stage_k=64,split_k=0,swap=off"}},
    {TW_FEATURE_PTX, {3, 37, 1000, TW_F32, "tile=vecmat,plane=nvidia,split_k=0,swap=off"}},
    {TW_FEATURE_LARGE_LOCAL,
     {150, 140, 200, TW_F32,
      "tile=register,pipeline=multistage,stages=8,loader=sync-partial-cyclic,stage_k=16," SMALL}},
    {TW_FEATURE_CP_ASYNC,
     {150, 140, 200, TW_F32,
      "tile=register,loader=async-partial-strided,stages=3,stage_k=16," SMALL}},
    {TW_FEATURE_MMA, {150, 136, 200, TW_F16, MATRIX("mma")}},
    {TW_FEATURE_MMA_FP8, {150, 136, 400, TW_E4M3, MATRIX("mma")}},
    {TW_FEATURE_TMA,
     {150, 136, 200, TW_F16,
      "tile=mma,pipeline=specialized,stages=3,loader=async-partial-tma,writer=tma," SMALL}},
    {TW_FEATURE_WGMMA,
     {150, 136, 400, TW_F16,
      "tile=wgmma,planes=8,stage_m=128,stage_n=128,stages=3,split_k=0,swap=off"}},
    {TW_FEATURE_MFMA, {150, 136, 200, TW_F16, MATRIX("mfma")}},
    {TW_FEATURE_WMMA_RDNA3, {150, 136, 200, TW_F16, MATRIX("wmma")}},
    {TW_FEATURE_WMMA_RDNA4, {150, 136, 200, TW_F16, MATRIX("wmma")}},
    {TW_FEATURE_DPAS, {150, 136, 200, TW_F16, MATRIX("dpas")}},
};

const tw_feature_trial *tw_feature_trial_of(tw_feature feature) {
  for (size_t nth = 0; nth < TW_COUNT(TRIALS); nth++) {
    if (TRIALS[nth].feature == feature) return &TRIALS[nth].trial;
  }
  return NULL;
}
