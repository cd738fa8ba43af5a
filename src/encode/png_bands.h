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

/* What a thread works in: its rows, and a word for each span of a band. */
static inline size_t ts_runs_work_bytes(const ts_runs_plan *plan) {
    size_t spans = (size_t)plan->band_rows * plan->row_spans;
    return TS_RUNS_ROWS * ts_runs_row_bytes(plan) + TS_ROUND_UP(spans * sizeof(uint64_t), 64) +
           TS_RUNS_MARGIN;
}

/* Codes one band into `chunk`. `memory` has ts_runs_work_bytes. While it codes a row, it
 * prefetches the one `rows_ahead` below. */
typedef void ts_code_band_fn(const ts_runs_plan *plan, ts_band band, uint32_t rows_ahead,
                             uint8_t *memory, uint8_t *chunk, ts_coded_band *coded);
TS_SIMD_DECLARE(ts_code_band_fn, ts_code_band);

/* About what the tally's tokens will take, in 256ths of a bit. */
uint32_t ts_tally_cost(const ts_tally *tally);

/* An `exact` tally is of a whole band, and any other of a sample. */
void ts_build_codes(const ts_runs_plan *plan, const ts_tally *tally, bool exact, ts_codes *codes);

#endif
