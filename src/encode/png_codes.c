/* From a band's tally to its cost and its Huffman code, on the CPU. */
#include <string.h>

#include "encode/png_bands.h"

uint32_t ts_tally_cost(const ts_tally *tally) {
    uint32_t total = 0, cost = tally->other_bits * 256;
    for (int symbol = 0; symbol < TS_SYMBOLS; symbol++)
        total += tally->counts[symbol];
    for (int symbol = 0; symbol < TS_SYMBOLS; symbol++)
        cost += ts_symbol_cost(tally->counts[symbol], total);
    return cost;
}

/* A radix sort. The keys start in order of symbol, and their weights fit in 18 bits. */
static void sort_keys(uint32_t *keys) {
    enum { DIGIT_BITS = 6, DIGITS = 1 << DIGIT_BITS };
    for (int shift = TS_SYMBOL_BITS; shift < TS_SYMBOL_BITS + 18; shift += DIGIT_BITS) {
        uint32_t sorted[TS_SYMBOLS], place[DIGITS + 1] = {0};
        for (int i = 0; i < TS_SYMBOLS; i++)
            place[(keys[i] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            place[digit] += place[digit - 1];
        for (int i = 0; i < TS_SYMBOLS; i++)
            sorted[place[(keys[i] >> shift) % DIGITS]++] = keys[i];
        memcpy(keys, sorted, sizeof sorted);
    }
}

void ts_build_codes(const ts_runs_plan *plan, const ts_tally *tally, bool exact, ts_codes *codes) {
    ts_huffman tree;
    for (uint32_t symbol = 0; symbol < TS_SYMBOLS; symbol++)
        tree.keys[symbol] = ts_symbol_key(symbol, tally->counts[symbol], exact);
    sort_keys(tree.keys);
    ts_shape_code(&tree);
    for (uint32_t rank = 0; rank < TS_SYMBOLS; rank++)
        codes->symbol[tree.keys[rank] % (1 << TS_SYMBOL_BITS)] = ts_length_at_rank(&tree, rank);
    for (uint32_t symbol = 0; symbol < TS_SYMBOLS; symbol++) {
        uint32_t length = codes->symbol[symbol];
        codes->symbol[symbol] = ts_code_bits(tree.first_code[length]++, length);
    }
    for (uint32_t index = 0; index < TS_COUNT_OF(codes->match); index++)
        codes->match[index] = ts_match_bits(plan, codes, index);
}
