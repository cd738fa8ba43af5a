/* A parallel loop whose tasks can fail. */
#ifndef TS_CORE_TASKS_H
#define TS_CORE_TASKS_H

#include "core/context.h"

/* It may use `context` for errors and for loops on the CPU. After a failure it may be run again. */
typedef trispawn_status ts_fallible_fn(trispawn_context *context, void *user, size_t index);

/* Runs the task for each index from `first` to `end` - 1, on the context's threads. The error is
 * that of the lowest index that fails, whatever the threads. */
trispawn_status ts_try_each(trispawn_context *context, size_t first, size_t end,
                            ts_fallible_fn *task, void *user);

#endif
