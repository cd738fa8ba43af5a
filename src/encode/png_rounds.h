/* The run coder's work, as the back ends take it: a round of bands at a time. */
#ifndef TS_ENCODE_PNG_ROUNDS_H
#define TS_ENCODE_PNG_ROUNDS_H

#include "core/backend.h"
#include "encode/job.h"
#include "encode/png_runs.h"

TS_BEGIN_C

enum { TS_ADLER_MODULUS = 65521 };

typedef struct ts_coded_band {
    uint32_t bytes;  /* of its whole IDAT chunk */
    uint32_t adler;  /* of its part of the stream, started from 0 and not from 1 */
    uint32_t offset; /* where the gather puts it */
    uint32_t gap;    /* the bytes after it that belong to no band, which the gather may overwrite */
} ts_coded_band;

typedef struct ts_runs_round {
    uint64_t first;
    uint32_t count;
    uint8_t *chunks;      /* [count][plan.chunk_bytes], in the back end's memory */
    ts_coded_band *bands; /* [count], on the host; pinned for the GPU */
} ts_runs_round;

/* Codes each band into its chunk, and sets its bytes and adler. */
typedef trispawn_status ts_code_bands_fn(trispawn_context *context, const ts_runs_plan *plan,
                                         const ts_runs_round *round);

/* Copies each band to its offset in `to`, which is on the host and pinned for the GPU. */
typedef trispawn_status ts_gather_bands_fn(trispawn_context *context, const ts_runs_plan *plan,
                                           const ts_runs_round *round, uint8_t *to);

TS_BACKEND_DECLARE(ts_code_bands_fn, code_bands);
TS_BACKEND_DECLARE(ts_gather_bands_fn, gather_bands);

ts_runs_plan ts_plan_runs(const trispawn_frame *frame);

/* Encodes PNGs where the frame is, in scratch memory that does not grow with the job. */
trispawn_status ts_encode_runs(trispawn_context *context, const ts_encode_job *job);

TS_END_C

#endif
