#ifndef TS_ENCODE_PNG_BANDS_H
#define TS_ENCODE_PNG_BANDS_H

#include "core/simd.h"
#include "encode/png_rounds.h"

enum {
    TS_RUNS_ROWS = 6,   /* that a thread works in */
    TS_RUNS_MARGIN = 64 /* bytes on each side of one, which vector code may run into */
};

static inline size_t ts_runs_row_bytes(const ts_runs_plan *plan) {
    return ((size_t)plan->row_spans * TS_SPAN * 4) + (size_t)2 * TS_RUNS_MARGIN;
}

/* Codes one band into `chunk`. `rows` is TS_RUNS_ROWS * ts_runs_row_bytes of working memory. */
typedef void ts_code_band_fn(const ts_runs_plan *plan, ts_band band, uint8_t *rows, uint8_t *chunk,
                             ts_coded_band *coded);
TS_SIMD_DECLARE(ts_code_band_fn, ts_code_band);

/* Whether the sample is cheaper filtered than plain. */
bool ts_prefers_filter(const ts_tally *plain, const ts_tally *filtered);

void ts_build_codes(const ts_runs_plan *plan, const ts_tally *tally, ts_codes *codes);

#endif
