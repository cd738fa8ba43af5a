/* Cuts a job into passes, so that its memory is bounded whatever the count and the size.
 *
 * Triangles go in chunks from the top, and the rest are never read once every pixel is finished.
 * Open pixels are saved between chunks, so a large frame goes in bands. Small scenes go many
 * pictures to a pass. */
#include "api/draw_job.h"

enum {
    CHUNK_BYTES = 96 << 20, /* for a pass's shapes and bitmaps */
    BAND_BYTES = 160 << 20, /* for saved pixels; a larger frame may use half its own size */
    SLOT_ALIGNMENT = 256,   /* of each picture's slots, in either back end */
    SMALLEST_CHUNK = 2048,
    MOST_PICTURES = 32768
};

typedef struct schedule {
    const ts_draw_job *job;
    ts_pass pass;
    uint32_t picture;
    uint32_t first_chunk, largest_chunk; /* triangles */
    bool probes;
    double done, share; /* of the whole call: before this band, and in it */
} schedule;

static trispawn_status draw_chunk(schedule *s, uint64_t first, uint32_t count, bool *finished) {
    ts_pass *pass = &s->pass;
    pass->first = first;
    pass->count = count;
    TS_TRY(ts_progress(s->job->context, pass->progress[0]));
    TS_TRY(ts_fetch_chunk(s->job, s->job->backend, s->picture, pass->frame.count, first, count,
                          &pass->source));
    return s->job->backend->draw(s->job->context, pass, finished);
}

/* The next chunk takes the band's progress on to `part`. */
static void advance(schedule *s, double part) {
    s->pass.progress[0] = s->pass.progress[1];
    s->pass.progress[1] = s->done + s->share * part;
}

/* Leaves in *lowest the first triangle of the last chunk that was needed. */
static trispawn_status front_to_back(schedule *s, ts_pass_kind kind, uint64_t *lowest) {
    uint64_t count = s->job->count, chunk = s->first_chunk;
    double part = kind == TS_PASS_PROBE ? 0.5 : 1;
    bool finished = false;
    s->pass.kind = kind;
    s->pass.style.opaque_only = kind == TS_PASS_PROBE;
    s->pass.resumes = false;
    *lowest = count;
    do {
        chunk = TS_MIN(chunk, *lowest);
        *lowest -= chunk;
        s->pass.last = *lowest == 0;
        advance(s, part * (1 - (double)*lowest / (double)TS_MAX(count, 1)));
        TS_TRY(draw_chunk(s, *lowest, (uint32_t)chunk, &finished));
        s->pass.resumes = true;
        chunk = TS_MIN(chunk + chunk / 2, s->largest_chunk);
    } while (!s->pass.last && !finished);
    return TRISPAWN_OK;
}

/* The frame itself carries the picture from one chunk to the next. */
static trispawn_status back_to_front(schedule *s, uint64_t lowest) {
    uint64_t count = s->job->count, first = lowest;
    s->pass.kind = TS_PASS_CIMG;
    s->pass.style.opaque_only = false;
    s->pass.resumes = s->probes;
    s->pass.last = true;
    do {
        uint32_t chunk = (uint32_t)TS_MIN(count - first, s->largest_chunk);
        bool finished;
        advance(s,
                0.5 + 0.5 * (double)(first + chunk - lowest) / (double)TS_MAX(count - lowest, 1));
        TS_TRY(draw_chunk(s, first, chunk, &finished));
        s->pass.under = s->pass.frame;
        first += chunk;
    } while (first < count);
    return TRISPAWN_OK;
}

static trispawn_status draw_band(schedule s) {
    uint64_t lowest = 0;
    s.pass.progress[1] = s.done;
    if (!ts_is_cimg(s.pass.style.rule))
        return front_to_back(&s, TS_PASS_BLEND, &lowest);
    if (s.probes)
        TS_TRY(front_to_back(&s, TS_PASS_PROBE, &lowest));
    return back_to_front(&s, lowest);
}

/* The GPU sets up a whole chunk in less time than it takes to wait for one. The CPU starts with
 * about as many triangles as will show. */
static trispawn_status size_chunks(schedule *s, size_t slots) {
    const ts_draw_job *job = s->job;
    s->largest_chunk = (uint32_t)(slots / ts_shapes_per_triangle(&job->style));
    s->first_chunk = s->largest_chunk;
    s->probes = job->count > 0;
    if (job->backend->memory == TRISPAWN_MEMORY_DEVICE)
        return TRISPAWN_OK;
    ts_survey survey = {0};
    if (job->count > SMALLEST_CHUNK)
        TS_TRY(ts_survey_job(job, &survey));
    uint64_t expected = ts_expected_triangles(job, survey);
    s->first_chunk = (uint32_t)TS_MIN(TS_MAX(expected, SMALLEST_CHUNK), s->largest_chunk);
    s->probes = job->count > s->largest_chunk || survey.density > 8;
    return TRISPAWN_OK;
}

static uint32_t band_height(const trispawn_frame *frame) {
    size_t budget = TS_MAX(BAND_BYTES, (size_t)frame->width * frame->height * frame->channels / 2);
    size_t rows = budget / (TS_ROUND_UP((size_t)frame->width, 64) * TS_SAVED_PIXEL_BYTES);
    return (uint32_t)TS_MIN(rows / TS_BAND_ALIGNMENT * TS_BAND_ALIGNMENT, frame->height);
}

trispawn_status ts_run_draw(const ts_draw_job *job) {
    const trispawn_frame *frame = &job->frame;
    size_t bitmaps = TS_CEIL_DIV(frame->width, 64) + TS_CEIL_DIV(frame->height, 32);
    size_t slots = CHUNK_BYTES / (sizeof(ts_shape) + TS_CEIL_DIV(bitmaps, 8));
    schedule s = {.job = job, .pass = {.style = job->style, .frame = *frame}};
    TS_TRY(size_chunks(&s, slots));

    size_t pictures = 1;
    uint32_t rows = frame->height;
    if (job->count > s.first_chunk) {
        rows = band_height(frame);
    } else {
        size_t each = job->count * ts_shapes_per_triangle(&job->style) + SLOT_ALIGNMENT;
        pictures = TS_MAX(TS_MIN(slots / each, MOST_PICTURES), 1);
    }
    for (size_t picture = 0; picture < frame->count; picture += pictures) {
        s.picture = (uint32_t)picture;
        s.pass.frame.pixels = ts_pixel_at(frame, picture, 0, 0);
        s.pass.frame.count = (uint32_t)TS_MIN(pictures, frame->count - picture);
        TS_TRY(ts_set_background(job, &s.pass));
        for (s.pass.top = 0; s.pass.top < frame->height; s.pass.top += rows) {
            s.pass.bottom = TS_MIN(s.pass.top + rows, frame->height);
            s.share = (double)(s.pass.bottom - s.pass.top) / frame->height * s.pass.frame.count /
                      frame->count;
            TS_TRY(draw_band(s));
            s.done += s.share;
        }
    }
    return TRISPAWN_OK;
}
