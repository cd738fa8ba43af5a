#include "core/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/context.h"
#include "core/gpu.h"

enum { HUGE_PAGE = 2 << 20 };

trispawn_status ts_allocate(trispawn_context *context, ts_space space, size_t bytes, void **data) {
    *data = NULL;
    bytes = TS_MAX(bytes, 1);
    if (space != TS_SPACE_HOST)
        return ts_gpu_allocate(context, space, bytes, data);
    bool large = bytes >= HUGE_PAGE;
    if (posix_memalign(data, large ? HUGE_PAGE : TS_CACHE_LINE, bytes) != 0)
        return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory: %zu bytes needed", bytes);
#ifdef MADV_HUGEPAGE
    /* Faulting a 4K frame in by small pages takes longer than drawing it. */
    if (large)
        (void)madvise(*data, bytes, MADV_HUGEPAGE);
#endif
    return TRISPAWN_OK;
}

void ts_release(ts_space space, void *data) {
    if (space == TS_SPACE_HOST)
        free(data);
    else if (data)
        ts_gpu_release(space, data);
}

trispawn_status ts_reserve(trispawn_context *context, ts_use use, ts_space space, size_t bytes,
                           void *data) {
    ts_block *block = &context->scratch[use].in[space];
    if (!block->data || block->bytes < bytes) {
        if (space != TS_SPACE_HOST)
            TS_TRY(ts_gpu_outside_capture(context, "allocates"));
        ts_release(space, block->data);
        *block = (ts_block){0};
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
    return TRISPAWN_OK;
}
