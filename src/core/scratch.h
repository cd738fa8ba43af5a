/* Working memory that a context keeps between calls, so that a warm call allocates nothing. */
#ifndef TS_CORE_SCRATCH_H
#define TS_CORE_SCRATCH_H

#include <trispawn.h>

#include "math/linkage.h"

TS_BEGIN_C

/* The first two equal trispawn_memory's values. */
typedef enum ts_space { TS_SPACE_HOST, TS_SPACE_DEVICE, TS_SPACE_PINNED, TS_SPACE_COUNT } ts_space;

/* One use each. A slot can hold a block in every space at once. */
typedef enum ts_slot {
    /* spawn and fill */
    TS_SLOT_SPAWN_STAGING,
    TS_SLOT_SPAWN_STATES,
    TS_SLOT_SPAWN_JUMPS,
    TS_SLOT_SPAWN_MTGP32,
    TS_SLOT_SPAWN_MASK,
    TS_SLOT_SPAWN_COLORS,

    /* draw */
    TS_SLOT_DRAW_SOURCE,
    TS_SLOT_DRAW_FRAME,
    TS_SLOT_DRAW_BACKDROP,
    TS_SLOT_DRAW_SHAPES,
    TS_SLOT_DRAW_BINS,
    TS_SLOT_DRAW_PIXELS,
    TS_SLOT_DRAW_TILES,
    TS_SLOT_DRAW_WORKERS,

    /* encode */
    TS_SLOT_ENCODE_FRAME,
    TS_SLOT_ENCODE_WORK,
    TS_SLOT_ENCODE_SLOTS,
    TS_SLOT_ENCODE_BANDS,
    TS_SLOT_ENCODE_ROUND,
    TS_SLOT_ENCODE_FILE,

    TS_SLOT_COUNT
} ts_slot;

typedef struct ts_block {
    void *data;
    size_t bytes;
    uint64_t key; /* what a cache holds; its user sets it, and growing resets it to 0 */
} ts_block;

typedef struct ts_scratch {
    ts_block in[TS_SPACE_COUNT];
} ts_scratch;

/* Sets the pointer at `data` to at least `bytes`, aligned to 64. Growing loses the contents. */
trispawn_status ts_reserve(trispawn_context *context, ts_slot slot, ts_space space, size_t bytes,
                           void *data);

trispawn_status ts_allocate(trispawn_context *context, ts_space space, size_t bytes, void **data);
void ts_release(ts_space space, void *data);

TS_END_C

#endif
