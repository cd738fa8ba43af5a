/* Tables that a context works out once, and keeps on the host and the GPU. */
#include <string.h>

#include "core/gpu.h"
#include "core/spawn.h"

trispawn_status ts_cached_table(trispawn_context *context, ts_slot slot, trispawn_memory memory,
                                uint64_t key, size_t count, ts_table_fn *make, const void *source,
                                const uint32_t **words) {
    ts_block *host = &context->scratch[slot].in[TS_SPACE_HOST];
    ts_block *wanted = &context->scratch[slot].in[memory];
    size_t bytes = count * sizeof **words;
    uint32_t *table;
    if (wanted->key != key && host->key != key) {
        TS_TRY(ts_reserve(context, slot, TS_SPACE_HOST, bytes, &table));
        make(source, table);
        host->key = key;
    }
    if (wanted->key != key) {
        TS_TRY(ts_reserve(context, slot, TS_SPACE_DEVICE, bytes, &table));
        TS_TRY(ts_gpu_copy(context, table, bytes, host->data, bytes, bytes, 1));
        wanted->key = key;
    }
    *words = wanted->data;
    return TRISPAWN_OK;
}

/* Makes the table of twice the jump in `half`, or without one, of a single step. */
static void make_jump(const uint32_t *half, uint32_t table[32][5][32]) {
    memset(table, 0, TRISPAWN_JUMP_WORDS * sizeof(uint32_t));
    for (unsigned bit = 0; bit < 160; bit++) {
        trispawn_xorwow image = {0};
        image.v[bit / 32] = 1u << bit % 32;
        if (half)
            for (int times = 0; times < 2; times++)
                trispawn_xorwow_jump(half, image.v);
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
    return ts_cached_table(context, TS_SLOT_SPAWN_JUMPS, memory, 1,
                           (size_t)TS_XORWOW_TABLES * TRISPAWN_JUMP_WORDS, make_jumps, NULL, jumps);
}
