/* What this process may use of the processor. */
#ifndef TS_CORE_PROCESSOR_H
#define TS_CORE_PROCESSOR_H

#include <stdbool.h>
#include <stdint.h>

/* The cores that it may run on, or fewer if its control groups grant it less time than that. */
uint32_t ts_usable_cores(void);

bool ts_has_avx2(void);

#endif
