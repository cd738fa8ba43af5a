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
    TS_USE_DRAW_MOVED,
    TS_USE_DRAW_BLUR,
    TS_USE_DRAW_FRAME,
    TS_USE_DRAW_FULL_FRAME,
    TS_USE_DRAW_SCENE_BACKGROUNDS,
    TS_USE_DRAW_LEASE,
    TS_USE_DRAW_LEASED,
    TS_USE_DRAW_SHAPES,
    TS_USE_DRAW_FIGURES,
    TS_USE_DRAW_BASIS,
    TS_USE_DRAW_BINS,
    TS_USE_DRAW_PIXELS,
    TS_USE_DRAW_TILES,
    TS_USE_DRAW_WORKERS,
    /* label */
    TS_USE_LABEL_CATEGORIES,
    TS_USE_LABEL_SHAPES,
    TS_USE_LABEL_CODERS,
    TS_USE_LABEL_TEXT,
    TS_USE_LABEL_MASKS,
    TS_USE_LABEL_SIGHTINGS,
    TS_USE_LABEL_OPACITIES,
    TS_USE_LABEL_REDRAWN,
    /* fit */
    TS_USE_FIT_MOVES,
    TS_USE_FIT_BLOCKS,
    TS_USE_FIT_WORKERS,
    TS_USE_FIT_STAGING,
    TS_USE_FIT_PARTICLES,
    /* encode */
    TS_USE_ENCODE_WORK,
    TS_USE_ENCODE_CHUNKS,
    TS_USE_ENCODE_BANDS,
    TS_USE_ENCODE_ROUND,
    TS_USE_ENCODE_FILE,
    TS_USE_ENCODE_APNG,
    TS_USE_COUNT
} ts_use;

typedef struct ts_shared ts_shared;

typedef struct ts_block {
    void *data;
    size_t bytes;
    /* What a cache holds; its user sets it, and a new block resets it to 0. On the GPU only an
     * upload may fill a cache: a capture refuses those, and so can share the block. */
    uint64_t key;
    ts_shared *shared; /* set once a CUDA graph reads the block too */
} ts_block;

typedef struct ts_scratch {
    ts_block in[TS_SPACE_COUNT];
    ts_block of_graph; /* stands in for device memory during `capture`, whose graph owns it */
    uint64_t capture;
} ts_scratch;

/* Sets the pointer at `data` to at least `bytes`, aligned to 64. Growing loses the contents, and on
 * the GPU they outlast a public call only if they have a key. */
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

/* Leaves it empty. */
void ts_release_block(ts_space space, ts_block *block);

TS_END_C

#endif
