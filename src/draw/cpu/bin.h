/* Drawing on the CPU. A bin is one cell of the smooth rule, whose pixels fit the L1 cache, and a
 * bin row is a row of bins.
 *
 *   set-up  makes the shapes, and a bitmap for each bin row with a bit for each slot
 *   bin     lists one bin row's shapes, and makes a bitmap over that list for each of its bins
 *   paint   walks one bin's bitmap until every pixel is finished
 *
 * Bitmaps keep the order without a sort, and their size does not depend on the triangles' size. */
#ifndef TS_DRAW_CPU_BIN_H
#define TS_DRAW_CPU_BIN_H

#include <stdatomic.h>

#include "core/simd.h"
#include "draw/pass.h"
#include "draw/raster/coverage.h"

enum {
    TS_BIN_WIDTH = TS_CELL_WIDTH,
    TS_BIN_HEIGHT = TS_CELL_HEIGHT,
    TS_BIN_BYTES =
        TS_BIN_WIDTH * (TS_BIN_HEIGHT + 2) * TS_SAVED_PIXEL_BYTES, /* holds a ts_canvas */
    TS_MOST_LINES = TRISPAWN_MAX_SIDE / TS_BIN_HEIGHT,
    TS_NARROW_BIN_WIDTH = 16, /* a whole number of strips */
    TS_LIST_STEP = 4,
    TS_SETUP_WORDS = 64 /* of 64 slots each, in one task */
};

/* What a bin keeps from one pass to the next. */
typedef struct ts_bin_state {
    uint64_t finished_at; /* or TS_UNFINISHED */
    void *saved;          /* its pixels, once a pass has left it unfinished */
} ts_bin_state;

/* A pass, and the memory that its tasks share. */
typedef struct ts_cpu_pass {
    ts_pass pass;
    uint32_t columns, bin_rows; /* bins across and down */
    uint32_t words;             /* in a bin row's bitmap */
    ts_shape *shapes;           /* [picture][64 * words] */
    ts_figures figures;
    float *basis;            /* [picture][bin rows][columns][pixels of a bin], for a mesh */
    uint64_t *bin_row_bits;  /* [picture][bin rows][words] */
    atomic_uint *population; /* [picture][bin rows]: bits set */
    ts_bin_state *bins;      /* [picture][bin rows][columns] */
    uint8_t *save_area;      /* handed out from its start, so that the rest is never touched */
    atomic_size_t saved_bins;
    atomic_bool unfinished;
    _Atomic uint64_t fault;
} ts_cpu_pass;

/* One bin's shapes, in the order of painting. */
typedef struct ts_bin {
    uint32_t picture;
    ts_box box;
    ts_bin_state *state;
    const ts_shape *shapes;
    const uint32_t *slots; /* of the bin row's shapes */
    const uint64_t *bits;  /* [words], over `slots` */
    uint32_t words;
} ts_bin;

/* One bin row's shapes, by bin. */
typedef struct ts_bin_row {
    uint32_t picture;
    ts_box box;
    uint32_t bin_width, columns; /* narrower and more than the pass's, if it is crowded */
    uint32_t *slots;             /* [population + TS_LIST_STEP] */
    uint64_t *bits;              /* [columns][words] */
    uint32_t words;
} ts_bin_row;

/* Sets `bit` in lines first..last, in constant time: it marks where the run starts and ends. */
TS_INLINE void ts_mark_lines(uint64_t *marks /* [lines + 1] */, uint32_t first, uint32_t last,
                             uint32_t bit) {
    marks[first] ^= (uint64_t)1 << bit;
    marks[last + 1] ^= (uint64_t)1 << bit;
}

/* Turns the marks into one word of each line's bitmap, and clears them. */
TS_INLINE void ts_flush_marks(uint64_t *marks, uint32_t lines, uint64_t *word, size_t line_pitch) {
    uint64_t bits = 0;
    for (uint32_t line = 0; line < lines; line++) {
        bits ^= marks[line];
        marks[line] = 0;
        word[line * line_pitch] = bits;
    }
    marks[lines] = 0;
}

/* Writes base + the place of each set bit, and returns how many. It writes four at a time, so that
 * the length of a short list is no branch to guess: `list` needs room for four more. */
TS_INLINE uint32_t ts_list_bits(uint64_t bits, uint32_t base, uint32_t *list) {
    uint32_t count = (uint32_t)__builtin_popcountll(bits);
    do {
        TS_UNROLL
        for (int i = 0; i < TS_LIST_STEP; i++, bits &= bits - 1)
            *list++ = base + (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
    } while (bits);
    return count;
}

typedef void ts_set_up_fn(ts_cpu_pass *work, uint32_t picture, uint32_t first_word);
typedef uint32_t ts_list_bin_row_fn(const ts_cpu_pass *work, size_t index, uint32_t *slots);
/* Bins the listed slots from `first`, a multiple of 64. */
typedef void ts_bin_bin_row_fn(const ts_cpu_pass *work, const ts_bin_row *bin_row, uint32_t first,
                               uint32_t end);
typedef void ts_paint_bin_fn(ts_cpu_pass *work, const ts_bin *bin);
TS_SIMD_DECLARE(ts_set_up_fn, ts_set_up);
TS_SIMD_DECLARE(ts_list_bin_row_fn, ts_list_bin_row);
TS_SIMD_DECLARE(ts_bin_bin_row_fn, ts_bin_bin_row);
TS_SIMD_DECLARE(ts_paint_bin_fn, ts_paint_bin);

#endif
