/* Which device does a job. A back end is named by its memory, which holds all the job's arrays. A
 * stage declares ts_cpu_NAME, in src/, and ts_cuda_NAME, in the file of the same name in kernels/.
 */
#ifndef TS_CORE_BACKEND_H
#define TS_CORE_BACKEND_H

#include "core/context.h"

#define TS_BACKEND_DECLARE(type, name) type ts_cpu_##name, ts_cuda_##name

#ifdef TS_CUDA
#define TS_BACKEND(backend, name)                                                                  \
    ((backend) == TRISPAWN_MEMORY_DEVICE ? ts_cuda_##name : ts_cpu_##name)
#else
#define TS_BACKEND(backend, name) ((void)(backend), ts_cpu_##name)
#endif

TS_BEGIN_C

/* After ts_use_memory: who works on data in `memory`. For host memory in an auto context, the GPU
 * does if it saves time: `cpu_seconds` is the job on all threads, `gpu_seconds` the job on a GPU
 * that is already started, copies included. */
trispawn_status ts_choose_backend(trispawn_context *context, trispawn_memory memory,
                                  double cpu_seconds, double gpu_seconds, trispawn_memory *backend);

/* After a try at work on host memory: whether the GPU has failed at a job that it was free to
 * leave to the CPU. If so, *backend becomes the CPU. */
bool ts_falls_back(const trispawn_context *context, trispawn_status status,
                   trispawn_memory *backend);

/* About how long a copy between pageable host memory and the GPU takes. */
static inline double ts_copy_seconds(double bytes) {
    return 20e-6 + bytes / 8e9;
}

TS_END_C

#endif
