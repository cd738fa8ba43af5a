/* The checks that every public call starts with. */
#ifndef TS_CORE_REQUEST_H
#define TS_CORE_REQUEST_H

#include <string.h>

#include "core/context.h"

/* More than any machine maps, and low enough that sums of such sizes cannot overflow. */
#define TS_MAX_ARRAY_BYTES (SIZE_MAX >> 8)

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

trispawn_status ts_check_layer_count(trispawn_context *context, const trispawn_layer *layers,
                                     uint32_t count);

/* The caller's layers are each of the size that the first one gives. */
static inline const void *ts_layer_at(const trispawn_layer *layers, uint32_t index) {
    return (const char *)layers + index * layers->size;
}

/* Checks the tag, and for device memory makes the GPU ready. */
trispawn_status ts_use_memory(trispawn_context *context, trispawn_memory memory, const char *name);

/* After ts_use_memory: refuses a pointer that is misaligned or in the other memory. NULL passes. */
trispawn_status ts_check_pointer(trispawn_context *context, const void *pointer, size_t alignment,
                                 trispawn_memory memory, const char *name);

/* Copies rows between any two memories, without waiting for the GPU. */
trispawn_status ts_copy_rows(trispawn_context *context, bool on_gpu, void *to, size_t to_pitch,
                             const void *from, size_t from_pitch, size_t row_bytes, size_t rows);

/* Ends a public copy: waits if the GPU and the host both took part. */
trispawn_status ts_finish_copy(trispawn_context *context, trispawn_memory to, trispawn_memory from);

#endif
