/* Takes the place of kernels/ in a build without CUDA. */
#include "core/gpu.h"
#include "core/graphs.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

trispawn_status ts_gpu_enter(trispawn_context *context) {
    return ts_fail(context, TRISPAWN_ERROR_UNAVAILABLE,
                   "no GPU can be used: this trispawn was built without CUDA");
}

void ts_gpu_stop(trispawn_context *context) {}

trispawn_status ts_gpu_count(trispawn_context *context, int32_t *count) {
    *count = 0;
    return ts_gpu_enter(context);
}

trispawn_status ts_gpu_describe(trispawn_context *context, int32_t index, trispawn_gpu_info *info) {
    return ts_gpu_enter(context);
}

trispawn_status ts_gpu_allocate(trispawn_context *context, ts_space space, size_t bytes,
                                void **data) {
    return ts_gpu_enter(context);
}

void ts_gpu_release(ts_space space, void *data) {}

trispawn_status ts_gpu_clear(trispawn_context *context, void *data, size_t bytes) {
    return ts_gpu_enter(context);
}

trispawn_status ts_gpu_check_pointer(trispawn_context *context, const void *pointer,
                                     trispawn_memory memory, const char *name) {
    return memory == TRISPAWN_MEMORY_HOST ? TRISPAWN_OK : ts_gpu_enter(context);
}

trispawn_status ts_gpu_copy(trispawn_context *context, void *to, size_t to_pitch, const void *from,
                            size_t from_pitch, size_t row_bytes, size_t rows) {
    return ts_gpu_enter(context);
}

trispawn_status ts_gpu_outside_capture(trispawn_context *context, const char *does) {
    return ts_gpu_enter(context);
}

trispawn_status ts_gpu_chain(trispawn_context *context, void *stream) {
    return ts_gpu_enter(context);
}

trispawn_status ts_gpu_wait(trispawn_context *context) {
    return ts_gpu_enter(context);
}

uint64_t ts_current_capture(const trispawn_context *context) {
    return 0;
}

trispawn_status ts_graph_allocate(trispawn_context *context, size_t bytes, void **data) {
    return ts_gpu_enter(context);
}

trispawn_status ts_graph_share(trispawn_context *context, ts_block *block) {
    return ts_gpu_enter(context);
}

void ts_let_go(ts_shared *shared) {}

void ts_graphs_collect(const trispawn_context *context) {}

void ts_graphs_stop(trispawn_context *context) {}
