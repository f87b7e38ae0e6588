// exit() takes a driver's compiler apart while other threads still run, and one that is inside it
// then crashes. So threads of ours pass this gate, and exit() first closes it and waits for them.
// It is the process's, and so the only state that no context owns.
#ifndef TW_RUNTIME_EXIT_GATE_H
#define TW_RUNTIME_EXIT_GATE_H

#include <stdbool.h>

// For each thread that gives work to one of ours.
void tw_exit_gate_watch(void);

// False once the process is ending. Else the thread may call the driver until it leaves.
bool tw_exit_gate_enter(void);
void tw_exit_gate_leave(void);

#endif
