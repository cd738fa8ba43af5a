/* The job of filling a plain array, and how one word becomes one element. */
#ifndef TS_RANDOM_FILL_H
#define TS_RANDOM_FILL_H

#include <trispawn/math/distributions.h>

#include "random/states.h"

TS_BEGIN_C

/* cuRAND's host API deals out XORWOW's words from this many subsequences in turn. */
enum { TS_XORWOW_LANES = 4096 };

typedef struct ts_fill_job {
    trispawn_generator generator;
    uint64_t seed, offset;
    const uint32_t *tables; /* the generator's */

    trispawn_element element;
    trispawn_sampler sampler;
    float least, most;          /* values of a 16-bit type, between which its elements are kept */
    uint32_t int_lo, int_range; /* hi - lo */

    char *data;
    uint64_t columns, count; /* an array without padding is one row */
    size_t row_pitch;
} ts_fill_job;

typedef trispawn_status ts_fill_fn(trispawn_context *context, const ts_fill_job *job);
TS_BACKEND_DECLARE(ts_fill_fn, fill);

TS_INLINE bool ts_is_16_bit(trispawn_element element) {
    return element == TRISPAWN_ELEMENT_FLOAT16 || element == TRISPAWN_ELEMENT_BFLOAT16;
}

TS_INLINE size_t ts_element_bytes(trispawn_element element) {
    return ts_is_16_bit(element) ? 2 : 4;
}

/* lo + floor(word * (hi - lo + 1) / 2^32). Over the whole range it is the word itself. */
TS_INLINE uint32_t ts_fill_integer(uint32_t lo, uint32_t range, uint32_t word) {
    return lo + (uint32_t)(((uint64_t)word * range + word) >> 32);
}

TS_END_C

#endif
