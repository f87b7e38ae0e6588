// No build option selects sm_90a, so its instructions hide in PTX comments until the retargeting.
#ifndef TW_WILL_RETARGET
#error "This kernel gives wrong results unless its PTX is retargeted to sm_90a: see its header."
#endif
#define SM90A "\n//sm_90a "

// The first build is thrown away. This leaves its assembler nothing to do.
INLINE void exit_unless_retargeted(void) { __asm__ volatile("{" SM90A "bra on;\n exit; on: }"); }

// Four planes together lower ("dec") or raise ("inc") the number of registers that each unit has.
#define SET_REGISTERS(way, count) \
  __asm__ volatile(SM90A "setmaxnreg." way ".sync.aligned.u32 " STRING(count) ";\n")
