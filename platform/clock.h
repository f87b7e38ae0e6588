// Time, in seconds.
#ifndef TW_PLATFORM_CLOCK_H
#define TW_PLATFORM_CLOCK_H

double tw_now(void);             // on a clock that never jumps
double tw_processor_time(void);  // that all threads of this process have used
void tw_sleep(double seconds);

#endif
