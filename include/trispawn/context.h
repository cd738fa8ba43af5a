/* Contexts: where work runs, on which stream, and what went wrong. Include <trispawn.h>. */
#ifndef TRISPAWN_CONTEXT_H
#define TRISPAWN_CONTEXT_H

#include <stddef.h>
#include <stdint.h>

#define TRISPAWN_VERSION "2.0.0"

#if defined(_WIN32) /* the import library is all that a call needs */
#define TRISPAWN_VISIBLE
#else
#define TRISPAWN_VISIBLE __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define TRISPAWN_API extern "C" TRISPAWN_VISIBLE
#else
#define TRISPAWN_API TRISPAWN_VISIBLE
#endif

typedef enum trispawn_status {
    TRISPAWN_OK = 0,
    TRISPAWN_ERROR_INVALID = 1,     /* a bad option or value, or one past a stated limit */
    TRISPAWN_ERROR_MEMORY = 2,      /* the host or the GPU has too little memory */
    TRISPAWN_ERROR_FILE = 3,        /* a file cannot be read or written, or is damaged */
    TRISPAWN_ERROR_UNAVAILABLE = 4, /* this machine or build lacks a GPU or a generator */
    TRISPAWN_ERROR_CUDA = 5,        /* a CUDA call failed */
    TRISPAWN_CANCELLED = 6          /* a callback asked to stop */
} trispawn_status;

/* Where an array lives. Work on device memory runs on the GPU, is queued on the context's stream
 * and may still be running when the call returns. Work on host memory runs where the context's
 * device says, and is complete when the call returns. A pointer of the other kind is an error. */
typedef enum trispawn_memory {
    TRISPAWN_MEMORY_HOST = 0,
    TRISPAWN_MEMORY_DEVICE = 1 /* from cudaMalloc, cudaMallocPitch or cudaMallocManaged */
} trispawn_memory;

typedef enum trispawn_device {
    TRISPAWN_DEVICE_AUTO = 0, /* starts CUDA for device memory, or for a job that repays it */
    TRISPAWN_DEVICE_CPU = 1,  /* never touches CUDA, and refuses device memory */
    TRISPAWN_DEVICE_CUDA = 2  /* always the GPU: it never falls back */
} trispawn_device;

/* The CPU's vector instructions. Every choice gives the same bits. */
typedef enum trispawn_simd {
    TRISPAWN_SIMD_AUTO = 0,
    TRISPAWN_SIMD_PORTABLE = 1,
    TRISPAWN_SIMD_AVX2 = 2,
    TRISPAWN_SIMD_AVX512 = 3 /* F, BW, DQ, VL, VBMI and VBMI2: from Ice Lake and Zen 4 */
} trispawn_simd;

#define TRISPAWN_MAX_THREADS 1024

typedef struct trispawn_context_desc {
    size_t size;
    trispawn_device device; /* default: auto */
    /* -1, the default, works in the calling thread's current CUDA context, which must then be
     * the same at every call. From 0 up, each GPU call makes that device current. */
    int32_t cuda_device;
    uint32_t threads;   /* up to TRISPAWN_MAX_THREADS; default 0: the cores and quota at hand */
    trispawn_simd simd; /* default: the widest that the processor has */
} trispawn_context_desc;

#define TRISPAWN_CONTEXT_DESC_INIT                                                                 \
    { sizeof(trispawn_context_desc), TRISPAWN_DEVICE_AUTO, -1, 0, TRISPAWN_SIMD_AUTO }
TRISPAWN_API void trispawn_context_desc_init(trispawn_context_desc *desc, size_t size);

/* Owns worker threads and scratch memory, which it keeps, so that a repeated call allocates
 * nothing. One thread at a time may use a context; separate contexts are independent. A context
 * stays usable after any error but TRISPAWN_ERROR_CUDA. */
typedef struct trispawn_context trispawn_context;

/* `desc` may be NULL for the defaults. On failure *context still carries the message, and must be
 * destroyed like any other; every call on it fails. */
TRISPAWN_API trispawn_status trispawn_context_create(const trispawn_context_desc *desc,
                                                     trispawn_context **context);

/* Waits for queued work and frees the context. NULL is allowed. CUDA graphs that were captured from
 * its calls stay valid. */
TRISPAWN_API void trispawn_context_destroy(trispawn_context *context);

/* One line about the last failure, valid until the next call on the context. Never NULL. */
TRISPAWN_API const char *trispawn_last_error(const trispawn_context *context);

/* CUDA's cudaStreamPerThread: a stream of the calling thread's own. */
#define TRISPAWN_STREAM_PER_THREAD ((void *)2)

/* Queues later GPU work on `stream`, a cudaStream_t or CUstream; the default is NULL, CUDA's
 * legacy stream. The new stream waits for work that the context queued on the old one, which must
 * still exist. A stream that is being captured into a graph waits for nothing outside it. The graph
 * gets scratch memory of its own, so it may run beside the context's other calls and graphs. */
TRISPAWN_API trispawn_status trispawn_set_stream(trispawn_context *context, void *stream);

/* Waits for the context's stream, and reports what its queued work found, such as a non-finite
 * corner in a device array. */
TRISPAWN_API trispawn_status trispawn_wait(trispawn_context *context);

/* Called on the calling thread now and then during long work, with the share that is done, 0..1.
 * The share starts again from 0 after a large background has been made. Return 0 to go on; anything
 * else ends the call with TRISPAWN_CANCELLED. */
typedef int (*trispawn_progress_fn)(void *user, double done);

/* A NULL `progress` turns the reports off. */
TRISPAWN_API void trispawn_set_progress(trispawn_context *context, trispawn_progress_fn progress,
                                        void *user);

/* The library's version, which may be later than the TRISPAWN_VERSION a program was built with. */
TRISPAWN_API const char *trispawn_version(void);

/* The number of CPU threads that the context works with. */
TRISPAWN_API uint32_t trispawn_thread_count(const trispawn_context *context);

/* The vector instructions that the context works with; never TRISPAWN_SIMD_AUTO. */
TRISPAWN_API trispawn_simd trispawn_simd_in_use(const trispawn_context *context);

/* Counts the GPUs. With none it sets 0 and fails with TRISPAWN_ERROR_UNAVAILABLE and the reason. */
TRISPAWN_API trispawn_status trispawn_gpu_count(trispawn_context *context, int32_t *count);

typedef struct trispawn_gpu_info {
    size_t size;
    char name[256];
    uint64_t memory_bytes;
    int32_t major, minor; /* compute capability */
} trispawn_gpu_info;

#define TRISPAWN_GPU_INFO_INIT                                                                     \
    { sizeof(trispawn_gpu_info), "", 0, 0, 0 }
TRISPAWN_API void trispawn_gpu_info_init(trispawn_gpu_info *info, size_t size);

TRISPAWN_API trispawn_status trispawn_describe_gpu(trispawn_context *context, int32_t index,
                                                   trispawn_gpu_info *info);

/* Owns memory that the library allocated for the caller. It may outlive its context. */
typedef struct trispawn_buffer trispawn_buffer;

/* Allocates `bytes`, uninitialised and aligned to at least 64. */
TRISPAWN_API trispawn_status trispawn_alloc(trispawn_context *context, trispawn_memory memory,
                                            size_t bytes, trispawn_buffer **buffer);

TRISPAWN_API void *trispawn_buffer_data(const trispawn_buffer *buffer);

/* Frees the memory, after any GPU work that uses it. NULL is allowed; any thread may call. */
TRISPAWN_API void trispawn_buffer_destroy(trispawn_buffer *buffer);

/* Copies bytes within or between the host and the GPU, in the order of the context's stream. It
 * returns once the copy is complete, unless both sides are device memory. */
TRISPAWN_API trispawn_status trispawn_copy(trispawn_context *context, void *to,
                                           trispawn_memory to_memory, const void *from,
                                           trispawn_memory from_memory, size_t bytes);

#endif
