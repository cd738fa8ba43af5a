/* The checks that every public call starts with. */
#ifndef TS_API_REQUEST_H
#define TS_API_REQUEST_H

#include <string.h>

#include "core/backend.h"

/* Fails for a NULL context or one whose creation failed. */
static inline trispawn_status ts_enter(const trispawn_context *context) {
    return context ? context->broken : TRISPAWN_ERROR_INVALID;
}

/* Lays the caller's struct over `own`, which holds the defaults. It refuses NULL, a struct that
 * was never initialised and one from a later release. No public struct ends in padding, so a field
 * that is appended later cannot overlap an older program's bytes. */
trispawn_status ts_read_struct(trispawn_context *context, void *own, const void *given,
                               const char *name);

/* Copies `own` back over the caller's struct, as far as that reaches. */
void ts_write_struct(void *given, const void *own);

/* Defines trispawn_NAME_init. */
#define TS_DEFINE_INIT(type, parameter, defaults)                                                  \
    void type##_init(type *parameter, size_t size) { /* NOLINT(bugprone-macro-parentheses) */      \
        type own = defaults;                                                                       \
        own.size = size;                                                                           \
        memcpy(parameter, &own, TS_MIN(size, sizeof own));                                         \
    }

/* Checks the tag, and for device memory makes the GPU ready. */
trispawn_status ts_use_memory(trispawn_context *context, trispawn_memory memory, const char *name);

/* After ts_use_memory: refuses a pointer that is misaligned or in the other memory. NULL passes. */
trispawn_status ts_check_pointer(trispawn_context *context, const void *pointer, size_t alignment,
                                 trispawn_memory memory, const char *name);

/* After ts_use_memory: who works on data in `memory`. For host memory in an auto context, the GPU
 * does if it saves time: `cpu_seconds` is the job on all threads, `gpu_seconds` the job on a GPU
 * that is already started, copies included. */
trispawn_status ts_choose_backend(trispawn_context *context, trispawn_memory memory,
                                  double cpu_seconds, double gpu_seconds,
                                  const ts_backend **backend);

/* About how long a copy between pageable host memory and the GPU takes. */
static inline double ts_copy_seconds(double bytes) {
    return 20e-6 + bytes / 8e9;
}

/* Copies rows between any two memories, without waiting for the GPU. */
trispawn_status ts_copy_rows(trispawn_context *context, bool on_gpu, void *to, size_t to_pitch,
                             const void *from, size_t from_pitch, size_t row_bytes, size_t rows);

/* Ends a public copy: waits if the GPU and the host both took part. */
trispawn_status ts_finish_copy(trispawn_context *context, trispawn_memory to, trispawn_memory from);

#endif
