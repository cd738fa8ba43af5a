/* What every stage needs from a context: errors, scratch memory, threads and progress. */
#ifndef TS_CORE_CONTEXT_H
#define TS_CORE_CONTEXT_H

#include <stdbool.h>
#include <trispawn.h>

#include "core/linkage.h"
#include "core/scratch.h"

TS_BEGIN_C

typedef struct ts_pool ts_pool;

struct trispawn_context {
    trispawn_status broken; /* why creation failed, or TRISPAWN_OK */
    trispawn_device device;
    trispawn_simd simd; /* never auto */
    uint32_t threads;
    ts_pool *pool; /* started by the first parallel loop */
    trispawn_progress_fn progress;
    void *progress_user;
    ts_scratch scratch[TS_USE_COUNT];
    struct {
        bool started;
        int32_t requested, device;
        int32_t multiprocessors;
        unsigned long long owner; /* identifies the CUDA context that the scratch belongs to */
        void *stream;
        uint64_t *fault; /* pinned: the ts_fault that a kernel found since the last wait, or 0 */
        ts_shared *shared_fault; /* set once a CUDA graph may write there too */
        const void *on_host[32]; /* the latest pointers that the driver did not know as its own */
        uint32_t looked_up;
    } cuda;
    char error[1024];
};

/* Records the message, as one line. Its arguments may include the previous message. */
__attribute__((format(printf, 2, 3))) void ts_set_error(trispawn_context *context,
                                                        const char *format, ...);
#define ts_fail(context, status, ...) (ts_set_error(context, __VA_ARGS__), status)
#define ts_invalid(context, ...) ts_fail(context, TRISPAWN_ERROR_INVALID, __VA_ARGS__)

/* Returns a failed status to the caller. Not for use while a resource is held. */
#define TS_TRY(call)                                                                               \
    do {                                                                                           \
        trispawn_status ts_status_ = (call);                                                       \
        if (ts_status_ != TRISPAWN_OK)                                                             \
            return ts_status_;                                                                     \
    } while (0)

/* Turns a ts_fault into an error; 0 is success. */
trispawn_status ts_report_fault(trispawn_context *context, uint64_t fault);

/* Reports progress, and fails with TRISPAWN_CANCELLED if asked to. Calling thread only. */
trispawn_status ts_progress(trispawn_context *context, double done);

/* Runs task(user, index, worker) for each index below `count` and returns when all are done.
 * `worker` is below context->threads, and is 0 on the calling thread. A task may not start a loop
 * of its own or touch the context. If threads cannot be started, fewer do the work. */
typedef void (*ts_task_fn)(void *user, size_t index, uint32_t worker);
void ts_parallel_for(trispawn_context *context, size_t count, ts_task_fn task, void *user);
void ts_pool_destroy(ts_pool *pool);

TS_END_C

#endif
