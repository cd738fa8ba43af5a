/* The CUDA runtime as C sees it: kernels/core/runtime.cu, or gpu_absent.c in a CPU-only build. */
#ifndef TS_CORE_GPU_H
#define TS_CORE_GPU_H

#include "core/context.h"

TS_BEGIN_C

/* Starts CUDA if need be, and makes sure that the right device is current. Every API call that
 * will use the GPU goes through this first. */
trispawn_status ts_gpu_enter(trispawn_context *context);
void ts_gpu_stop(trispawn_context *context);

trispawn_status ts_gpu_count(trispawn_context *context, int32_t *count);
trispawn_status ts_gpu_describe(trispawn_context *context, int32_t index, trispawn_gpu_info *info);

trispawn_status ts_gpu_allocate(trispawn_context *context, ts_space space, size_t bytes,
                                void **data);
void ts_gpu_release(ts_space space, void *data);

trispawn_status ts_gpu_clear(trispawn_context *context, void *data, size_t bytes);

/* Refuses a pointer that is not in `memory`. `name` is the caller's field. */
trispawn_status ts_gpu_check_pointer(trispawn_context *context, const void *pointer,
                                     trispawn_memory memory, const char *name);

/* Queues a copy of `rows` rows in any direction. Pageable host memory may be reused at once after
 * an upload; a download needs ts_gpu_wait. A capture takes only copies within the GPU. */
trispawn_status ts_gpu_copy(trispawn_context *context, void *to, size_t to_pitch, const void *from,
                            size_t from_pitch, size_t row_bytes, size_t rows);

/* Fails if the stream is being captured into a graph, which could not hold what the call `does`. */
trispawn_status ts_gpu_outside_capture(trispawn_context *context, const char *does);

/* Makes `stream` wait for what is queued on the context's stream. */
trispawn_status ts_gpu_chain(trispawn_context *context, void *stream);

/* Waits for the stream, and reports a fault that a kernel left. */
trispawn_status ts_gpu_wait(trispawn_context *context);

TS_END_C

#endif
