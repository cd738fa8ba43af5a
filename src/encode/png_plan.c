/* How the run coder cuts up a frame, and the distance code, which depends on its size alone. */
#include "encode/png_rounds.h"

enum {
    /* A band's header is under 1% of this many spans, and one band is still a small task. */
    BAND_SPANS = 1024,
    MIN_BAND_ROWS = 32, /* its first row cannot match the one above */
    WINDOW_BYTES = 32768,
    BAND_OVERHEAD_BYTES = 320 /* chunk, header, trailer, and what the writers put past the end */
};

/* The symbols in use get codes of 1, 2, 3... bits in the order of their sources, and the last two
 * are equal. There are at least two: not every decoder takes a code with one. */
static void plan_distances(ts_runs_plan *plan) {
    uint32_t symbols[TS_SOURCES], used = 0, last = 0;
    ts_bits extras[TS_SOURCES];
    for (int source = 0; source < TS_SOURCES; source++) {
        int channels = (int)plan->frame.channels;
        int above = (int)ts_stream_row_bytes(plan) - ts_source_offset(source) * channels;
        int distance = source == 0 ? channels : plan->reaches_above && above > 0 ? above : 1;
        uint32_t symbol = symbols[source] = ts_distance_symbol((uint32_t)distance, &extras[source]);
        if (plan->distance_lengths[symbol] == 0) {
            plan->distance_lengths[symbol] = (uint8_t)++used;
            last = symbol;
        }
        plan->distance_symbols = TS_MAX(plan->distance_symbols, symbol + 1);
    }
    plan->distance_lengths[last]--;
    uint32_t codes[TS_DISTANCE_SYMBOLS] = {0};
    for (uint32_t length = 1, code = 0; length < used; length++, code <<= 1)
        for (uint32_t symbol = 0; symbol < TS_DISTANCE_SYMBOLS; symbol++)
            if (plan->distance_lengths[symbol] == length)
                codes[symbol] = ts_code_bits(code++, length);
    for (int source = 0; source < TS_SOURCES; source++)
        plan->distance[source] = (uint32_t)ts_join_bits(codes[symbols[source]], extras[source]);
}

ts_runs_plan ts_plan_runs(const trispawn_frame *frame) {
    ts_runs_plan plan = {.frame = *frame, .row_spans = TS_CEIL_DIV(frame->width, TS_SPAN)};
    uint32_t rows = TS_MAX(MIN_BAND_ROWS, TS_CEIL_DIV(BAND_SPANS, plan.row_spans));
    plan.band_rows = TS_CEIL_DIV(frame->height, TS_CEIL_DIV(frame->height, rows));
    plan.picture_bands = TS_CEIL_DIV(frame->height, plan.band_rows);
    plan.reaches_above = ts_stream_row_bytes(&plan) + 2 * frame->channels <= WINDOW_BYTES;
    /* No match takes more bits than the longest literal pixel. */
    size_t bits = (size_t)plan.band_rows * ts_stream_row_bytes(&plan) * TS_MAX_CODE_BITS;
    plan.chunk_bytes = TS_ROUND_UP(bits / 8 + BAND_OVERHEAD_BYTES, 64);
    plan_distances(&plan);
    return plan;
}
