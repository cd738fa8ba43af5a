/* The run coder's mode for a nearly blank band. A row is its changes of colour as literals, with a
 * run to the left after each, however long. A sample would miss most of what such a band holds, so
 * a first pass counts every token, and only the symbols in use get a code. */
#ifndef TS_ENCODE_PNG_SPARSE_H
#define TS_ENCODE_PNG_SPARSE_H

#include "encode/png_runs.h"

/* A band past either limit is not sparse. They let a warp hold a whole row's bits. */
enum { TS_SPARSE_WIDTH = 16384, TS_SPARSE_ROW_CHANGES = 256 };

TS_INLINE uint32_t ts_count_ones(uint64_t bits) {
#ifdef __CUDA_ARCH__
    return __popcll(bits);
#else
    return (uint32_t)__builtin_popcountll(bits);
#endif
}

/* What a band's sample would gain and lose by being sparse. */
typedef struct ts_flatness {
    uint32_t flat_spans;     /* of one colour, which need no token of their own */
    uint32_t copied_changes; /* that plain mode takes from above, which become literals */
} ts_flatness;

/* Adds the span at `x`, parsed as plain. */
TS_INLINE void ts_add_flatness(ts_flatness *flatness, const ts_parse *parse, uint32_t x) {
    uint64_t changes = parse->changes & UINT64_MAX << (x == 0);
    flatness->flat_spans += changes == 0;
    flatness->copied_changes += ts_count_ones(changes & ~parse->literals);
}

/* The costs are those of the band's sample in each mode, in 256ths of a bit. */
TS_INLINE bool ts_looks_sparse(const ts_runs_plan *plan, const ts_flatness *flatness,
                               uint32_t samples, const uint32_t *costs) {
    uint32_t plain = costs[TS_MODE_PLAIN],
             filtered = TS_MIN(costs[TS_MODE_UP], costs[TS_MODE_PAETH]);
    const uint32_t span_gain = 7 * 256, change_loss = 12 * 256;
    return plan->frame.width <= TS_SPARSE_WIDTH && 4 * flatness->flat_spans >= 3 * samples &&
           plain + change_loss * flatness->copied_changes <
               TS_MIN(plain, filtered) + span_gain * flatness->flat_spans;
}

TS_INLINE uint32_t ts_run_matches(uint32_t bytes) {
    return TS_CEIL_DIV(bytes, TS_LONGEST_MATCH);
}

/* The length of match `index` of a run. The longest comes first, as it needs no extra bits, but a
 * last match that would be too short borrows from the one before. */
TS_INLINE uint32_t ts_run_match_bytes(uint32_t bytes, uint32_t index) {
    uint32_t left = bytes - index * TS_LONGEST_MATCH;
    if (left <= TS_LONGEST_MATCH)
        return TS_MAX(left, (uint32_t)TS_SHORTEST_MATCH);
    return TS_MIN(left - TS_SHORTEST_MATCH, (uint32_t)TS_LONGEST_MATCH);
}

TS_INLINE uint32_t ts_run_match_symbol(uint32_t bytes, uint32_t index) {
    ts_bits extra;
    return ts_length_symbol(ts_run_match_bytes(bytes, index), &extra);
}

TS_INLINE ts_bits ts_run_match_bits(const ts_runs_plan *plan, const ts_codes *codes, uint32_t bytes,
                                    uint32_t index) {
    return ts_join_bits(ts_length_bits(codes, ts_run_match_bytes(bytes, index)), plan->distance[0]);
}

#endif
