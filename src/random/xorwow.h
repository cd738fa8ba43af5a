/* Jumping ahead in XORWOW's stream. */
#ifndef TS_RANDOM_XORWOW_H
#define TS_RANDOM_XORWOW_H

#include <trispawn/math/generators.h>

#include "core/context.h"

TS_BEGIN_C

/* XORWOW's subsequences are 2^67 steps apart. */
enum { TS_XORWOW_SPACING = 67, TS_XORWOW_TABLES = TS_XORWOW_SPACING + 64 };

/* Sets *jumps to tables for 2^0, 2^1, ... steps, in `memory`. The context keeps them. */
trispawn_status ts_xorwow_jumps(trispawn_context *context, trispawn_memory memory,
                                const uint32_t **jumps);

TS_INLINE const uint32_t *ts_later_jumps(const uint32_t *jumps, unsigned doublings) {
    return jumps + (size_t)doublings * TRISPAWN_JUMP_WORDS;
}

/* The CPU has one copy, since GCC takes seconds to compile each. */
#ifdef __CUDACC__
#define ts_xorwow_skip trispawn_xorwow_skip
#else
void ts_xorwow_skip(const uint32_t *jumps, uint64_t count, uint32_t v[5]);
#endif

TS_INLINE trispawn_xorwow ts_xorwow_at(const uint32_t *jumps, uint64_t seed, uint64_t subsequence,
                                       uint64_t offset) {
    trispawn_xorwow state = trispawn_xorwow_seeded(seed);
    ts_xorwow_skip(jumps, offset, state.v);
    ts_xorwow_skip(ts_later_jumps(jumps, TS_XORWOW_SPACING), subsequence, state.v);
    state.weyl += (uint32_t)offset * TRISPAWN_XORWOW_WEYL_STEP;
    return state;
}

TS_END_C

#endif
