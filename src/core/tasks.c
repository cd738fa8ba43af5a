#include "core/tasks.h"

#include <stdlib.h>

typedef struct loop {
    ts_fallible_fn *task;
    void *user;
    size_t first;
    trispawn_context *contexts; /* one for each worker */
    bool *done;
} loop;

static void run_task(void *user, size_t index, uint32_t worker) {
    const loop *self = user;
    self->done[index] =
        self->task(self->contexts + worker, self->user, self->first + index) == TRISPAWN_OK;
}

/* What the workers leave undone is run again on the caller's context, which gets its message. */
trispawn_status ts_try_each(trispawn_context *context, size_t first, size_t end,
                            ts_fallible_fn *task, void *user) {
    const size_t count = end - first;
    loop self = {task, user, first, NULL, NULL};
    if (TS_MIN(count, context->threads) > 1) {
        self.contexts = calloc(context->threads, sizeof *self.contexts);
        self.done = calloc(count, sizeof *self.done);
    }
    if (self.contexts && self.done) {
        for (uint32_t i = 0; i < context->threads; i++) {
            self.contexts[i].threads = 1;
            self.contexts[i].simd = context->simd;
        }
        ts_parallel_for(context, count, run_task, &self);
    }
    trispawn_status status = TRISPAWN_OK;
    for (size_t i = 0; i < count && status == TRISPAWN_OK; i++)
        if (!self.done || !self.done[i])
            status = task(context, user, first + i);
    free(self.contexts);
    free(self.done);
    return status;
}
