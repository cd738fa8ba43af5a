/* Memory that the library allocates for its caller, and plain copies. */
#include <stdlib.h>

#include "core/request.h"

struct trispawn_buffer {
    ts_space space;
    void *data;
};

trispawn_status trispawn_alloc(trispawn_context *context, trispawn_memory memory, size_t bytes,
                               trispawn_buffer **buffer) {
    TS_TRY(ts_enter(context));
    if (!buffer)
        return ts_invalid(context, "buffer is NULL");
    *buffer = NULL;
    TS_TRY(ts_use_memory(context, memory, "memory"));
    trispawn_buffer made = {(ts_space)memory, NULL};
    TS_TRY(ts_allocate(context, made.space, bytes, &made.data));
    *buffer = malloc(sizeof made);
    if (!*buffer) {
        ts_release(made.space, made.data);
        return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory");
    }
    **buffer = made;
    return TRISPAWN_OK;
}

void *trispawn_buffer_data(const trispawn_buffer *buffer) {
    return buffer ? buffer->data : NULL;
}

void trispawn_buffer_destroy(trispawn_buffer *buffer) {
    if (buffer)
        ts_release(buffer->space, buffer->data);
    free(buffer);
}

trispawn_status trispawn_copy(trispawn_context *context, void *to, trispawn_memory to_memory,
                              const void *from, trispawn_memory from_memory, size_t bytes) {
    TS_TRY(ts_enter(context));
    TS_TRY(ts_use_memory(context, to_memory, "to_memory"));
    TS_TRY(ts_use_memory(context, from_memory, "from_memory"));
    if (bytes > 0 && (!to || !from))
        return ts_invalid(context, "%s is NULL", to ? "from" : "to");
    TS_TRY(ts_check_pointer(context, to, 1, to_memory, "to"));
    TS_TRY(ts_check_pointer(context, from, 1, from_memory, "from"));
    bool on_gpu = to_memory == TRISPAWN_MEMORY_DEVICE || from_memory == TRISPAWN_MEMORY_DEVICE;
    TS_TRY(ts_copy_rows(context, on_gpu, to, bytes, from, bytes, bytes, 1));
    return ts_finish_copy(context, to_memory, from_memory);
}
