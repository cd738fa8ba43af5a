/* The CPU's visits. */
#ifndef TS_FIT_SEARCH_H
#define TS_FIT_SEARCH_H

#include "core/simd.h"
#include "fit/plan.h"

/* A thread's visits between reports: about 20 ms with vectors. */
enum { TS_FIT_REPORT_VISITS = 4096 };

/* What a thread works in. It would not fit every platform's stack. */
enum { TS_FIT_WORKSPACE_BYTES = 160 << 10 };

/* Makes visits first <= i < end of a round, and leaves their results in the picture's block. */
typedef void ts_fit_visits_fn(const ts_fit_plan *plan, const ts_fit_round *round,
                              const ts_fit_picture *picture, uint32_t first, uint32_t end,
                              void *room);
TS_SIMD_DECLARE(ts_fit_visits_fn, ts_make_fit_visits);

#endif
