#include "random/xorwow.h"

#include <string.h>

__attribute__((noinline)) void ts_xorwow_skip(const uint32_t *jumps, uint64_t count,
                                              uint32_t v[5]) {
    trispawn_xorwow_skip(jumps, count, v);
}

/* Makes the table of twice the jump in `half`, or without one, of a single step. */
static void make_jump(const uint32_t *half, uint32_t table[32][5][32]) {
    memset(table, 0, TRISPAWN_JUMP_WORDS * sizeof(uint32_t));
    for (unsigned bit = 0; bit < 160; bit++) {
        trispawn_xorwow image = {0};
        image.v[bit / 32] = 1u << bit % 32;
        if (half)
            for (int times = 0; times < 2; times++)
                ts_xorwow_skip(half, 1, image.v);
        else
            (void)trispawn_xorwow_next(&image);
        unsigned place = 1u << bit % 5;
        for (unsigned word = 0; word < 5; word++)
            for (unsigned value = 0; value < place; value++)
                table[bit / 5][word][place + value] = table[bit / 5][word][value] ^ image.v[word];
    }
}

static void make_jumps(const void *source, uint32_t *words) {
    (void)source;
    for (int i = 0; i < TS_XORWOW_TABLES; i++, words += TRISPAWN_JUMP_WORDS)
        make_jump(i ? words - TRISPAWN_JUMP_WORDS : NULL, (uint32_t(*)[5][32])words);
}

trispawn_status ts_xorwow_jumps(trispawn_context *context, trispawn_memory memory,
                                const uint32_t **jumps) {
    return ts_cached_table(context, TS_USE_XORWOW_JUMPS, memory, 1,
                           (size_t)TS_XORWOW_TABLES * TRISPAWN_JUMP_WORDS, make_jumps, NULL, jumps);
}
