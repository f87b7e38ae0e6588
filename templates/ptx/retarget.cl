// No build option selects sm_90a, so its instructions hide in PTX comments until the retargeting.
#ifndef TW_WILL_RETARGET
#error "This kernel gives wrong results unless its PTX is retargeted to sm_90a: see its header."
#endif
#define SM90A "\n//sm_90a "
