/* What this process may use of the processor. */
#ifndef TS_CORE_PROCESSOR_H
#define TS_CORE_PROCESSOR_H

#include <stdint.h>
#include <trispawn/context.h>

/* The cores that it may run on, or fewer if its control groups grant it less time than that. */
uint32_t ts_usable_cores(void);

/* Whoever has one trispawn_simd has those below it. */
trispawn_simd ts_widest_simd(void);

#endif
