/* The job of filling a plain array, and how words become elements. */
#ifndef TS_RANDOM_FILL_H
#define TS_RANDOM_FILL_H

#include <trispawn/math/distributions.h>

#include "random/minstd.h"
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
    uint32_t doubtful_from;     /* see ts_is_doubtful */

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

/* An integer is lo + floor(u * (hi - lo + 1)), for a fraction u of two words, which leaves a bias
 * of about 2^-32 at most. Nothing is rejected, so each element keeps its place in the stream. The
 * first word settles nearly every element of a small range, and the second is made only for the
 * others.
 *
 * This is the integer by the first word alone. Over the whole range it is the word itself. */
TS_INLINE uint32_t ts_rough_integer(const ts_fill_job *job, uint32_t word) {
    uint32_t values = job->int_range + 1; /* in 32 bits, which vectors multiply fastest */
    return job->int_lo + (values ? (uint32_t)((uint64_t)word * values >> 32) : word);
}

/* Whether the fraction that ts_rough_integer drops is so near 1 that a second word could carry. */
TS_INLINE bool ts_is_doubtful(const ts_fill_job *job, uint32_t word) {
    return word * (job->int_range + 1) >= job->doubtful_from;
}

TS_INLINE uint32_t ts_exact_integer(const ts_fill_job *job, uint32_t word, uint32_t second) {
    uint64_t values = (uint64_t)job->int_range + 1, carried = second * values >> 32;
    return job->int_lo + (uint32_t)(job->generator == TRISPAWN_GENERATOR_MINSTD
                                        ? (word / 2 * values + carried) / TS_MINSTD_VALUES
                                        : (word * values + carried) >> 32);
}

/* The block that holds the second word of the element at `position` in any generator's stream. The
 * second words follow Philox's own 2^64 first words. */
TS_INLINE uint64_t ts_second_block(uint64_t position) {
    return (1ull << 62) + position / 4;
}

TS_END_C

#endif
