/* From a band's tally to its cost and its Huffman code, on the CPU. */
#include "encode/png_bands.h"

uint32_t ts_tally_cost(const ts_tally *tally) {
    uint32_t total = 0, cost = tally->other_bits * 256;
    for (int symbol = 0; symbol < TS_SYMBOLS; symbol++)
        total += tally->counts[symbol];
    for (int symbol = 0; symbol < TS_SYMBOLS; symbol++)
        cost += ts_symbol_cost(tally->counts[symbol], total);
    return cost;
}

/* The keys start in order of symbol. Counting sorts the light ones, which are most, and leaves the
 * heavy ones to insertion. */
static void sort_keys(uint32_t *sorted, const uint32_t *keys) {
    enum { HEAVY = 255 };
    uint32_t place[HEAVY + 2] = {0};
    for (int i = 0; i < TS_SYMBOLS; i++)
        place[TS_MIN(keys[i] >> TS_SYMBOL_BITS, HEAVY) + 1]++;
    for (int weight = 1; weight <= HEAVY; weight++)
        place[weight] += place[weight - 1];
    uint32_t first_heavy = place[HEAVY];
    for (int i = 0; i < TS_SYMBOLS; i++) {
        uint32_t at = place[TS_MIN(keys[i] >> TS_SYMBOL_BITS, HEAVY)]++;
        for (; at > first_heavy && sorted[at - 1] > keys[i]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = keys[i];
    }
}

void ts_build_codes(const ts_runs_plan *plan, const ts_tally *tally, bool exact, ts_codes *codes) {
    ts_huffman tree;
    uint32_t keys[TS_SYMBOLS];
    for (uint32_t symbol = 0; symbol < TS_SYMBOLS; symbol++)
        keys[symbol] = ts_symbol_key(symbol, tally->counts[symbol], exact);
    sort_keys(tree.keys, keys);
    ts_shape_code(&tree);
    for (uint32_t rank = 0; rank < TS_SYMBOLS; rank++)
        codes->symbol[tree.keys[rank] % (1 << TS_SYMBOL_BITS)] = ts_length_at_rank(&tree, rank);
    for (uint32_t symbol = 0; symbol < TS_SYMBOLS; symbol++) {
        uint32_t length = codes->symbol[symbol];
        codes->symbol[symbol] = ts_code_bits(tree.first_code[length]++, length);
    }
    for (uint32_t rest = 0; rest < TS_SPAN; rest++) {
        ts_bits length = ts_length_bits(codes, (rest + 1) * plan->frame.channels);
        for (uint32_t source = 0; source < TS_SOURCES; source++)
            codes->match[source * TS_SPAN + rest] = ts_join_bits(length, plan->distance[source]);
    }
}
