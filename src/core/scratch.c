#include "core/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/context.h"
#include "core/gpu.h"

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

trispawn_status ts_allocate(trispawn_context *context, ts_space space, size_t bytes, void **data) {
    *data = NULL;
    bytes = TS_MAX(bytes, 1);
    if (space != TS_SPACE_HOST)
        return ts_gpu_allocate(context, space, bytes, data);
    bool large = bytes >= HUGE_PAGE;
    if (posix_memalign(data, large ? HUGE_PAGE : CACHE_LINE, bytes) != 0)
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

trispawn_status ts_reserve(trispawn_context *context, ts_slot slot, ts_space space, size_t bytes,
                           void *data) {
    ts_block *block = &context->scratch[slot].in[space];
    if (!block->data || block->bytes < bytes) {
        ts_release(space, block->data);
        *block = (ts_block){0};
        TS_TRY(ts_allocate(context, space, bytes, &block->data));
        block->bytes = bytes;
    }
    memcpy(data, &block->data, sizeof block->data);
    return TRISPAWN_OK;
}
