/* Cuts a job into passes, so that its memory is bounded whatever the count and the size.
 *
 * Triangles go in slices from the top, and the rest are never read once every pixel is finished.
 * Open pixels are saved between slices, so a large frame goes in bands. Small scenes go many
 * pictures to a pass. */
#include "draw/job.h"

enum {
    SLICE_BYTES = 96 << 20, /* for a pass's shapes and bitmaps */
    BAND_BYTES = 160 << 20, /* for saved pixels; a larger frame may use half its own size */
    SLOT_ALIGNMENT = 256,   /* of each picture's slots, in either back end */
    SMALLEST_SLICE = 2048,
    MOST_PICTURES = 32768
};

typedef struct schedule {
    ts_draw_job *job;
    ts_pass pass;
    uint32_t picture;
    uint32_t first_slice, largest_slice; /* triangles */
    bool probes;
    double done, share; /* of the whole call: before this band, and in it */
} schedule;

static trispawn_status draw_slice(schedule *s, uint64_t first, uint32_t count, bool *finished) {
    ts_pass *pass = &s->pass;
    pass->first = first;
    pass->count = count;
    TS_TRY(ts_progress(s->job->context, pass->progress[0]));
    TS_TRY(ts_fetch_slice(s->job, s->job->backend, s->picture, pass->frame.count, first, count,
                          &pass->source));
    return TS_BACKEND(s->job->backend, draw)(s->job->context, pass, finished);
}

/* The next slice takes the band's progress on to `part`. */
static void advance(schedule *s, double part) {
    s->pass.progress[0] = s->pass.progress[1];
    s->pass.progress[1] = s->done + s->share * part;
}

/* Leaves in *lowest the first triangle of the last slice that was needed. */
static trispawn_status front_to_back(schedule *s, ts_pass_kind kind, uint64_t *lowest) {
    uint64_t count = s->job->count, slice = s->first_slice;
    double part = kind == TS_PASS_PROBE ? 0.5 : 1;
    bool finished = false;
    s->pass.kind = kind;
    s->pass.style.opaque_only = kind == TS_PASS_PROBE;
    s->pass.resumes = false;
    *lowest = count;
    do {
        slice = TS_MIN(slice, *lowest);
        *lowest -= slice;
        s->pass.last = *lowest == 0;
        advance(s, part * (1 - (double)*lowest / (double)TS_MAX(count, 1)));
        TS_TRY(draw_slice(s, *lowest, (uint32_t)slice, &finished));
        s->pass.resumes = true;
        slice = TS_MIN(slice + slice / 2, s->largest_slice);
    } while (!s->pass.last && !finished);
    return TRISPAWN_OK;
}

/* The frame itself carries the picture from one slice to the next. */
static trispawn_status back_to_front(schedule *s, uint64_t lowest) {
    uint64_t count = s->job->count, first = lowest;
    s->pass.kind = TS_PASS_CIMG;
    s->pass.style.opaque_only = false;
    s->pass.resumes = s->probes;
    s->pass.last = true;
    do {
        uint32_t slice = (uint32_t)TS_MIN(count - first, s->largest_slice);
        bool finished;
        advance(s,
                0.5 + 0.5 * (double)(first + slice - lowest) / (double)TS_MAX(count - lowest, 1));
        TS_TRY(draw_slice(s, first, slice, &finished));
        s->pass.under = s->pass.frame;
        first += slice;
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

/* The GPU sets up a whole slice in less time than it takes to wait for one. The CPU starts with
 * about as many triangles as will show. */
static trispawn_status size_slices(schedule *s, size_t slots) {
    ts_draw_job *job = s->job;
    s->largest_slice = (uint32_t)(slots / ts_shapes_per_triangle(&job->style));
    s->first_slice = s->largest_slice;
    s->probes = job->count > 0;
    if (job->backend == TRISPAWN_MEMORY_DEVICE)
        return TRISPAWN_OK;

    if (job->count > SMALLEST_SLICE)
        TS_TRY(ts_survey_job(job));
    uint64_t expected = ts_expected_triangles(job);
    s->first_slice = (uint32_t)TS_MIN(TS_MAX(expected, SMALLEST_SLICE), s->largest_slice);
    s->probes = job->count > s->largest_slice || job->survey.density > 8;
    return TRISPAWN_OK;
}

static uint32_t band_height(const trispawn_frame *frame) {
    size_t budget = TS_MAX(BAND_BYTES, (size_t)frame->width * frame->height * frame->channels / 2);
    size_t rows = budget / (TS_ROUND_UP((size_t)frame->width, 64) * TS_SAVED_PIXEL_BYTES);
    return (uint32_t)TS_MIN(rows / TS_BAND_ALIGNMENT * TS_BAND_ALIGNMENT, frame->height);
}

trispawn_status ts_run_draw(ts_draw_job *job) {
    const trispawn_frame *frame = &job->frame;
    size_t bitmaps = TS_CEIL_DIV(frame->width, 64) + TS_CEIL_DIV(frame->height, 32);
    size_t slots = SLICE_BYTES / (sizeof(ts_shape) + TS_CEIL_DIV(bitmaps, 8));
    schedule s = {.job = job, .pass = {.style = job->style, .frame = *frame}};
    TS_TRY(size_slices(&s, slots));

    size_t pictures = 1;
    uint32_t rows = frame->height;
    if (job->count > s.first_slice) {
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
