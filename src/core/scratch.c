#include "core/scratch.h"

#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/gpu.h"
#include "core/graphs.h"
#include "core/os/os.h"

trispawn_status ts_allocate(trispawn_context *context, ts_space space, size_t bytes, void **data) {
    *data = NULL;
    bytes = TS_MAX(bytes, 1);
    if (space != TS_SPACE_HOST) {
        TS_TRY(ts_gpu_outside_capture(context, "allocates"));
        ts_graphs_collect(context);
        return ts_gpu_allocate(context, space, bytes, data);
    }
    *data = ts_allocate_aligned(bytes);
    if (!*data)
        return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory: %zu bytes needed", bytes);
    return TRISPAWN_OK;
}

void ts_release(ts_space space, void *data) {
    if (space == TS_SPACE_HOST)
        ts_free_aligned(data);
    else if (data)
        ts_gpu_release(space, data);
}

void ts_release_block(ts_space space, ts_block *block) {
    if (block->shared)
        ts_let_go(block->shared);
    else
        ts_release(space, block->data);
    *block = (ts_block){0};
}

/* The calls of one capture run in order, and so can work in one block. */
static trispawn_status reserve_for_graph(trispawn_context *context, ts_scratch *scratch,
                                         uint64_t capture, size_t bytes, void *data) {
    ts_block *cache = &scratch->in[TS_SPACE_DEVICE], *block = &scratch->of_graph;
    if (cache->key && cache->bytes >= bytes) {
        block = cache;
        TS_TRY(ts_graph_share(context, block));
    } else if (scratch->capture != capture || block->bytes < bytes) {
        scratch->capture = 0;
        TS_TRY(ts_graph_allocate(context, bytes, &block->data));
        block->bytes = bytes;
        scratch->capture = capture;
    }
    memcpy(data, &block->data, sizeof block->data);
    return TRISPAWN_OK;
}

trispawn_status ts_reserve(trispawn_context *context, ts_use use, ts_space space, size_t bytes,
                           void *data) {
    uint64_t capture = space == TS_SPACE_HOST ? 0 : ts_current_capture(context);
    if (capture) /* pinned memory is for results that the host waits for */
        return space == TS_SPACE_DEVICE
                   ? reserve_for_graph(context, &context->scratch[use], capture, bytes, data)
                   : ts_gpu_outside_capture(context, "waits for the GPU");
    ts_block *block = &context->scratch[use].in[space];
    if (!block->data || block->bytes < bytes || block->shared) {
        if (space != TS_SPACE_HOST)
            TS_TRY(ts_gpu_outside_capture(context, "allocates"));
        ts_release_block(space, block);
        TS_TRY(ts_allocate(context, space, bytes, &block->data));
        block->bytes = bytes;
    }
    memcpy(data, &block->data, sizeof block->data);
    return TRISPAWN_OK;
}

trispawn_status ts_reserve_with_room(trispawn_context *context, ts_use use, ts_space space,
                                     size_t bytes, void *data) {
    bool fits = bytes <= context->scratch[use].in[space].bytes;
    return ts_reserve(context, use, space, fits ? bytes : bytes + bytes / 2, data);
}

trispawn_status ts_cached_table(trispawn_context *context, ts_use use, trispawn_memory memory,
                                uint64_t key, size_t count, ts_table_fn *make, const void *source,
                                const uint32_t **words) {
    ts_block *host = &context->scratch[use].in[TS_SPACE_HOST];
    ts_block *wanted = &context->scratch[use].in[memory];
    size_t bytes = count * sizeof **words;
    uint32_t *table;
    if (wanted->key != key && host->key != key) {
        TS_TRY(ts_reserve(context, use, TS_SPACE_HOST, bytes, &table));
        make(source, table);
        host->key = key;
    }
    if (wanted->key != key) {
        TS_TRY(ts_gpu_outside_capture(context, "uploads a table"));
        TS_TRY(ts_reserve(context, use, TS_SPACE_DEVICE, bytes, &table));
        TS_TRY(ts_gpu_copy(context, table, bytes, host->data, bytes, bytes, 1));
        wanted->key = key;
    }
    *words = wanted->data;
    bool captured = memory == TRISPAWN_MEMORY_DEVICE && ts_current_capture(context);
    return captured ? ts_graph_share(context, wanted) : TRISPAWN_OK;
}
