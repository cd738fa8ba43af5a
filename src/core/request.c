#include "core/request.h"

#include "core/gpu.h"

trispawn_status ts_read_struct(trispawn_context *context, void *own, const void *given,
                               const char *name) {
    if (!given)
        return ts_invalid(context, "%s is NULL", name);
    size_t own_size, given_size;
    memcpy(&own_size, own, sizeof own_size);
    memcpy(&given_size, given, sizeof given_size);
    if (given_size != own_size)
        return ts_invalid(context,
                          "%s.size is %zu, not %zu: start from its _INIT macro, and build the "
                          "program with the header of this library, version " TRISPAWN_VERSION,
                          name, given_size, own_size);
    memcpy(own, given, own_size);
    return TRISPAWN_OK;
}

trispawn_status ts_check_layer_count(trispawn_context *context, const trispawn_layer *layers,
                                     uint32_t count) {
    if (count - 1 >= TRISPAWN_MAX_LAYERS)
        return ts_invalid(context, "there are %u layers, but there must be 1 to %d", count,
                          TRISPAWN_MAX_LAYERS);
    return layers ? TRISPAWN_OK : ts_invalid(context, "layers is NULL");
}

trispawn_status ts_use_memory(trispawn_context *context, trispawn_memory memory, const char *name) {
    if (memory == TRISPAWN_MEMORY_HOST)
        return TRISPAWN_OK;
    if (memory != TRISPAWN_MEMORY_DEVICE)
        return ts_invalid(context, "%s is %d, which is no trispawn_memory", name, (int)memory);
    if (context->device == TRISPAWN_DEVICE_CPU)
        return ts_invalid(context, "%s is device memory, but the context is for the CPU", name);
    return ts_gpu_enter(context);
}

trispawn_status ts_check_pointer(trispawn_context *context, const void *pointer, size_t alignment,
                                 trispawn_memory memory, const char *name) {
    if (!pointer)
        return TRISPAWN_OK;
    if ((uintptr_t)pointer % alignment)
        return ts_invalid(context, "%s is %p, which is not aligned to %zu bytes", name, pointer,
                          alignment);
    return ts_gpu_check_pointer(context, pointer, memory, name);
}

trispawn_status ts_copy_rows(trispawn_context *context, bool on_gpu, void *to, size_t to_pitch,
                             const void *from, size_t from_pitch, size_t row_bytes, size_t rows) {
    if (row_bytes == 0 || rows == 0)
        return TRISPAWN_OK;
    if (on_gpu)
        return ts_gpu_copy(context, to, to_pitch, from, from_pitch, row_bytes, rows);
    if (to_pitch == row_bytes && from_pitch == row_bytes)
        memmove(to, from, row_bytes * rows);
    else
        for (size_t row = 0; row < rows; row++)
            memmove((char *)to + row * to_pitch, (const char *)from + row * from_pitch, row_bytes);
    return TRISPAWN_OK;
}

trispawn_status ts_clear(trispawn_context *context, trispawn_memory memory, void *data,
                         size_t bytes) {
    if (memory == TRISPAWN_MEMORY_DEVICE)
        return ts_gpu_clear(context, data, bytes);
    memset(data, 0, bytes);
    return TRISPAWN_OK;
}

trispawn_status ts_finish_copy(trispawn_context *context, trispawn_memory to,
                               trispawn_memory from) {
    return to == from ? TRISPAWN_OK : ts_gpu_wait(context);
}
