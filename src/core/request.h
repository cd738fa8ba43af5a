/* The checks that every public call starts with. */
#ifndef TS_CORE_REQUEST_H
#define TS_CORE_REQUEST_H

#include <string.h>

#include "core/context.h"

/* Low enough that sums of such sizes cannot overflow. With 64 bits it is more than any machine
 * maps. With 32 it is 512 MiB, so that the sums of a blurred frame still fit. */
#define TS_MAX_ARRAY_BYTES (SIZE_MAX >> (SIZE_MAX > UINT32_MAX ? 8 : 3))

/* Fails for a NULL context or one whose creation failed. */
static inline trispawn_status ts_enter(const trispawn_context *context) {
    return context ? context->broken : TRISPAWN_ERROR_INVALID;
}

/* Copies the caller's struct over `own`, which has its size. It refuses NULL, and another size. */
trispawn_status ts_read_struct(trispawn_context *context, void *own, const void *given,
                               const char *name);

/* Defines trispawn_NAME_init. */
#define TS_DEFINE_INIT(type, parameter, defaults)                                                  \
    void type##_init(type *parameter, size_t size) { /* NOLINT(bugprone-macro-parentheses) */      \
        type own = defaults;                                                                       \
        own.size = size;                                                                           \
        memcpy(parameter, &own, TS_MIN(size, sizeof own));                                         \
    }

trispawn_status ts_check_layer_count(trispawn_context *context, const trispawn_layer *layers,
                                     uint32_t count);

/* Checks the tag, and for device memory makes the GPU ready. */
trispawn_status ts_use_memory(trispawn_context *context, trispawn_memory memory, const char *name);

/* After ts_use_memory: refuses a pointer that is misaligned or in the other memory. NULL passes. */
trispawn_status ts_check_pointer(trispawn_context *context, const void *pointer, size_t alignment,
                                 trispawn_memory memory, const char *name);

/* Copies rows between any two memories, without waiting for the GPU. */
trispawn_status ts_copy_rows(trispawn_context *context, bool on_gpu, void *to, size_t to_pitch,
                             const void *from, size_t from_pitch, size_t row_bytes, size_t rows);

/* Sets bytes to 0, without waiting for the GPU. */
trispawn_status ts_clear(trispawn_context *context, trispawn_memory memory, void *data,
                         size_t bytes);

/* Ends a public copy: waits if the GPU and the host both took part. */
trispawn_status ts_finish_copy(trispawn_context *context, trispawn_memory to, trispawn_memory from);

#endif
