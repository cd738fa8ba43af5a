/* Working memory that a context keeps between calls, so that a warm call allocates nothing. */
#ifndef TS_CORE_SCRATCH_H
#define TS_CORE_SCRATCH_H

#include <trispawn.h>

#include "core/linkage.h"

TS_BEGIN_C

/* The first two equal trispawn_memory's values. */
typedef enum ts_space { TS_SPACE_HOST, TS_SPACE_DEVICE, TS_SPACE_PINNED, TS_SPACE_COUNT } ts_space;

/* Every block starts on one. */
enum { TS_CACHE_LINE = 64 };

/* What a block is for. Each use can hold one in every space at once. */
typedef enum ts_use {
    TS_USE_HOST_FRAME,
    /* random and spawn */
    TS_USE_STAGING,
    TS_USE_STATES,
    TS_USE_XORWOW_JUMPS,
    TS_USE_MTGP32,
    TS_USE_SPAWN_MASK, /* these two are the first of one for each layer */
    TS_USE_SPAWN_COLORS = TS_USE_SPAWN_MASK + TRISPAWN_MAX_LAYERS,
    /* draw */
    TS_USE_DRAW_TEXTURE = TS_USE_SPAWN_COLORS + TRISPAWN_MAX_LAYERS, /* likewise */
    TS_USE_DRAW_SOURCE = TS_USE_DRAW_TEXTURE + TRISPAWN_MAX_LAYERS,
    TS_USE_DRAW_MOMENT,
    TS_USE_DRAW_FRAME,
    TS_USE_DRAW_BACKDROP,
    TS_USE_DRAW_GROUNDS,
    TS_USE_DRAW_SHAPES,
    TS_USE_DRAW_FIGURES,
    TS_USE_DRAW_BASIS,
    TS_USE_DRAW_BINS,
    TS_USE_DRAW_PIXELS,
    TS_USE_DRAW_TILES,
    TS_USE_DRAW_WORKERS,
    /* label */
    TS_USE_LABEL_SHAPES,
    TS_USE_LABEL_CODERS,
    TS_USE_LABEL_TEXT,
    TS_USE_LABEL_MASKS,
    /* encode */
    TS_USE_ENCODE_WORK,
    TS_USE_ENCODE_CHUNKS,
    TS_USE_ENCODE_BANDS,
    TS_USE_ENCODE_ROUND,
    TS_USE_ENCODE_FILE,
    TS_USE_ENCODE_FILM,
    TS_USE_COUNT
} ts_use;

typedef struct ts_block {
    void *data;
    size_t bytes;
    uint64_t key; /* what a cache holds; its user sets it, and growing resets it to 0 */
} ts_block;

typedef struct ts_scratch {
    ts_block in[TS_SPACE_COUNT];
} ts_scratch;

/* Sets the pointer at `data` to at least `bytes`, aligned to 64. Growing loses the contents. */
trispawn_status ts_reserve(trispawn_context *context, ts_use use, ts_space space, size_t bytes,
                           void *data);

/* ts_reserve for a size that depends on the pixels: when the block must grow it takes half as much
 * again, so that later pictures of the same kind fit. */
trispawn_status ts_reserve_with_room(trispawn_context *context, ts_use use, ts_space space,
                                     size_t bytes, void *data);

/* Writes a table of words that is derived from `source`. */
typedef void ts_table_fn(const void *source, uint32_t *words);

/* Sets *words to that table in `memory`, making it only if the block holds another `key` (not 0).
 */
trispawn_status ts_cached_table(trispawn_context *context, ts_use use, trispawn_memory memory,
                                uint64_t key, size_t count, ts_table_fn *make, const void *source,
                                const uint32_t **words);

trispawn_status ts_allocate(trispawn_context *context, ts_space space, size_t bytes, void **data);
void ts_release(ts_space space, void *data);

TS_END_C

#endif
