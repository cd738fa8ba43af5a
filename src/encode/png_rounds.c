/* Drives the run coder on either device. A round is some whole pictures, or a part of a large one.
 * Its bands are coded into chunks; their sizes then fix a layout, with gaps for each file's head
 * and tail; and they are gathered into it, so that the host never copies a small file's bytes. */
#include "encode/png_rounds.h"

#include "core/bytes.h"
#include "core/gpu.h"
#include "encode/png_chunks.h"

enum {
    MAX_ROUND_BYTES = 384 << 20,  /* of chunks: some 1,300 bands, which fill a large GPU */
    THREAD_ROUND_BYTES = 2 << 20, /* on the CPU, which works in its cache, */
    THREAD_ROUND_BANDS = 8,       /* but not so few that threads idle at the end of each round */
    MAX_ROUND_BANDS = 16384,
    STREAM_END_BYTES = 6, /* an empty last block, and the Adler-32 */
    TAIL_BYTES = TS_PNG_CHUNK_BYTES + STREAM_END_BYTES + TS_PNG_TAIL_BYTES
};

typedef struct coder {
    trispawn_context *context;
    const ts_encode_job *job;

    ts_runs_plan plan;
    uint64_t bands;       /* in the job */
    uint32_t round_bands; /* at most */
    uint8_t *files;       /* the gathered round */
    uint32_t adler;       /* of the picture in hand, so far */
} coder;

static bool on_gpu(const coder *work) {
    return work->job->frame.memory == TRISPAWN_MEMORY_DEVICE;
}

static trispawn_status wait_for_device(const coder *work) {
    return on_gpu(work) ? ts_gpu_wait(work->context) : TRISPAWN_OK;
}

static uint32_t head_bytes(const coder *work, uint32_t picture) {
    return (uint32_t)ts_png_head_bytes(ts_recipe_of(work->job, picture));
}

static bool ends_picture(const coder *work, const ts_band *band) {
    return band->top + band->rows == work->plan.frame.height;
}

/* Whole pictures if one fits, and equal parts of one if not. */
static uint32_t bands_per_round(const coder *work) {
    size_t head = 0, threads = work->context->threads, per_picture = work->plan.picture_bands;
    for (uint32_t picture = 0; picture < work->plan.frame.count; picture++)
        head = TS_MAX(head, head_bytes(work, picture));
    size_t band_bytes = work->plan.chunk_bytes + (head + TAIL_BYTES) / per_picture;
    size_t most = TS_MIN(MAX_ROUND_BYTES / band_bytes, MAX_ROUND_BANDS);
    if (!on_gpu(work))
        most = TS_MIN(most, threads * TS_MAX(THREAD_ROUND_BYTES / band_bytes, THREAD_ROUND_BANDS));
    size_t whole = most >= per_picture ? work->plan.frame.count : per_picture;
    size_t unit = most >= per_picture ? per_picture : 1;
    return (uint32_t)(TS_CEIL_DIV(whole, TS_CEIL_DIV(whole, most / unit)) * unit);
}

static trispawn_status start_round(const coder *work, ts_runs_round *round, uint64_t first) {
    uint32_t per_picture = work->plan.picture_bands;
    uint64_t left =
        work->round_bands < per_picture ? per_picture - first % per_picture : work->bands - first;
    round->first = first;
    round->count = (uint32_t)TS_MIN(left, work->round_bands);
    return TS_BACKEND(work->job->frame.memory, code_bands)(work->context, &work->plan, round);
}

/* Sets every offset and gap, and returns the size of the whole. */
static size_t lay_out(const coder *work, const ts_runs_round *round) {
    uint32_t at = 0;
    for (uint32_t i = 0; i < round->count; i++) {
        ts_band band = ts_band_at(&work->plan, round->first + i);
        ts_coded_band *coded = &round->bands[i];
        coded->offset = at + (band.top == 0 ? head_bytes(work, band.picture) : 0);
        coded->gap = 0;
        if (i > 0)
            coded[-1].gap = coded->offset - coded[-1].offset - coded[-1].bytes;
        at = coded->offset + coded->bytes + (ends_picture(work, &band) ? TAIL_BYTES : 0);
    }
    return at;
}

static trispawn_status gather_round(coder *work, const ts_runs_round *round) {
    TS_TRY(wait_for_device(work));
    TS_TRY(ts_reserve_with_room(work->context, TS_USE_ENCODE_ROUND,
                                on_gpu(work) ? TS_SPACE_PINNED : TS_SPACE_HOST,
                                lay_out(work, round), &work->files));
    TS_TRY(TS_BACKEND(work->job->frame.memory, gather_bands)(work->context, &work->plan, round,
                                                             work->files));
    return wait_for_device(work);
}

/* The checksum of a stream with `bytes` more, whose own sums are `next`. */
static uint32_t extend_adler(uint32_t adler, uint32_t next, uint64_t bytes) {
    uint64_t sum = adler & 0xFFFF, sum_of_sums = (adler >> 16) + (next >> 16) + sum * bytes;
    return (uint32_t)(sum_of_sums % TS_ADLER_MODULUS << 16 |
                      (sum + (next & 0xFFFF)) % TS_ADLER_MODULUS);
}

static void write_tail(uint8_t *to, uint32_t adler) {
    to[8] = 3; /* the last block: fixed codes, and at once its end */
    to[9] = 0;
    ts_put_be32(to + 10, adler);
    ts_png_write_tail(ts_png_seal_chunk(to, "IDAT", STREAM_END_BYTES));
}

static trispawn_status deliver_round(coder *work, const ts_runs_round *round) {
    const ts_encode_job *job = work->job;
    uint8_t *start = work->files;
    for (uint32_t i = 0; i < round->count; i++) {
        ts_band band = ts_band_at(&work->plan, round->first + i);
        const ts_coded_band *coded = &round->bands[i];
        if (band.top == 0) {
            ts_png_write_head(start, &job->frame, ts_recipe_of(job, band.picture));
            work->adler = 1;
        }
        work->adler = extend_adler(work->adler, coded->adler,
                                   (uint64_t)band.rows * ts_stream_row_bytes(&work->plan));
        uint8_t *end = work->files + coded->offset + coded->bytes;
        bool last = ends_picture(work, &band);
        if (last) {
            write_tail(end, work->adler);
            end += TAIL_BYTES;
        }
        if (last || i + 1 == round->count) {
            TS_TRY(job->deliver(job->user, band.picture, start, (size_t)(end - start), last));
            start = end;
        }
    }
    return TRISPAWN_OK;
}

/* The GPU codes the next round while the caller takes this one's files. */
static trispawn_status run_rounds(coder *work, ts_runs_round round, ts_runs_round next) {
    TS_TRY(start_round(work, &round, 0));
    for (;;) {
        uint64_t done = round.first + round.count;
        TS_TRY(gather_round(work, &round));
        if (done < work->bands)
            TS_TRY(start_round(work, &next, done));
        TS_TRY(deliver_round(work, &round));
        if (done == work->bands)
            return TRISPAWN_OK;
        TS_TRY(ts_progress(work->context, (double)done / (double)work->bands));
        ts_runs_round spent = round;
        round = next;
        next = spent;
    }
}

trispawn_status ts_encode_runs(trispawn_context *context, const ts_encode_job *job) {
    coder work = {context, job, .plan = ts_plan_runs(&job->frame)};
    work.bands = (uint64_t)work.plan.picture_bands * job->frame.count;
    work.round_bands = bands_per_round(&work);
    ts_runs_round round = {0};
    TS_TRY(ts_reserve(context, TS_USE_ENCODE_CHUNKS, (ts_space)job->frame.memory,
                      work.round_bands * work.plan.chunk_bytes, &round.chunks));
    TS_TRY(ts_reserve(context, TS_USE_ENCODE_BANDS, on_gpu(&work) ? TS_SPACE_PINNED : TS_SPACE_HOST,
                      2 * sizeof *round.bands * work.round_bands, &round.bands));
    ts_runs_round next = {.chunks = round.chunks, .bands = round.bands + work.round_bands};
    return run_rounds(&work, round, next);
}
