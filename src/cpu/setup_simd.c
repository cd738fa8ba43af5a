/* Set-up: shapes, and the stripes that each one meets. */
#include <string.h>

#include "cpu/draw.h"

/* Keeps the highest, so that the report does not depend on the threads. */
static void note_fault(ts_cpu_pass *work, uint64_t fault) {
    uint64_t known = atomic_load(&work->fault);
    while (known < fault && !atomic_compare_exchange_weak(&work->fault, &known, fault))
        continue;
}

void TS_SIMD(ts_set_up)(ts_cpu_pass *work, uint32_t picture, uint32_t first_word) {
    const ts_pass pass = work->pass; /* a copy, which stores to the shapes cannot alias */
    uint32_t slots = ts_slot_count(&pass), end = TS_MIN(first_word + TS_SETUP_WORDS, work->words);
    ts_shape *shapes = work->shapes + (size_t)picture * work->words * 64;
    size_t first_stripe = (size_t)picture * work->stripes;
    uint64_t *bits = work->stripe_bits + first_stripe * work->words;
    uint64_t marks[TS_MOST_LINES + 1];
    memset(marks, 0, (work->stripes + 1) * sizeof marks[0]);

    for (uint32_t word = first_word; word < end; word++) {
        /* In two loops, each short enough for the processor to overlap several slots. */
        ts_corners corners[64];
        uint32_t count = TS_MIN(slots - word * 64, 64);
        for (uint32_t bit = 0; bit < count; bit++)
            corners[bit] = ts_slot_corners(&pass, picture, word * 64 + bit);
        for (uint32_t bit = 0, slot = word * 64; bit < count; bit++, slot++) {
            ts_shape shape;
            uint64_t fault = 0;
            ts_box box = ts_fill_slot(&pass, picture, slot, corners[bit], &shape, &fault);
            if (fault)
                note_fault(work, fault);
            if (ts_box_is_empty(box))
                continue;
            shapes[slot] = shape;
            ts_mark_lines(marks, ((uint32_t)box.y0 - pass.top) / TS_BIN_HEIGHT,
                          ((uint32_t)box.y1 - 1 - pass.top) / TS_BIN_HEIGHT, bit);
        }
        ts_flush_marks(marks, work->stripes, bits + word, work->words);
    }

    for (size_t stripe = 0; stripe < work->stripes; stripe++) {
        uint32_t population = 0;
        for (uint32_t word = first_word; word < end; word++)
            population += (uint32_t)__builtin_popcountll(bits[stripe * work->words + word]);
        atomic_fetch_add_explicit(&work->population[first_stripe + stripe], population,
                                  memory_order_relaxed);
    }
}
