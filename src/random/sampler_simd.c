/* Turns a tile of words into values. The kind is chosen outside the loop. */
#include "random/tiles.h"

TS_INLINE void sample_as(trispawn_distribution_kind kind, trispawn_sampler sampler,
                         const uint32_t *restrict words, size_t count, float *restrict values) {
    for (size_t i = 0; i < count; i++)
        values[i] = trispawn_sample_as(kind, &sampler, words[i]);
}

void TS_SIMD(ts_sample_tile)(const trispawn_sampler *sampler, const uint32_t *words, size_t count,
                             float *values) {
    switch (sampler->kind) {
    case TRISPAWN_DISTRIBUTION_NORMAL:
        sample_as(TRISPAWN_DISTRIBUTION_NORMAL, *sampler, words, count, values);
        break;
    case TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL:
        sample_as(TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL, *sampler, words, count, values);
        break;
    case TRISPAWN_DISTRIBUTION_LOGNORMAL:
        sample_as(TRISPAWN_DISTRIBUTION_LOGNORMAL, *sampler, words, count, values);
        break;
    case TRISPAWN_DISTRIBUTION_EXPONENTIAL:
        sample_as(TRISPAWN_DISTRIBUTION_EXPONENTIAL, *sampler, words, count, values);
        break;
    case TRISPAWN_DISTRIBUTION_POWER:
        sample_as(TRISPAWN_DISTRIBUTION_POWER, *sampler, words, count, values);
        break;
    default:
        sample_as(TRISPAWN_DISTRIBUTION_UNIFORM, *sampler, words, count, values);
    }
}
