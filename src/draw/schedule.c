/* Cuts a job into passes, so that its memory is bounded whatever the count and the size.
 *
 * Triangles go in slices from the top, and the rest are never read once every pixel is finished.
 * Open pixels are saved between passes, so a large frame goes in bands. Small scenes go many
 * pictures to a pass. */
#include "draw/pictures/sprites.h"

enum {
    PASS_BYTES = 96 << 20,  /* for a pass's shapes and bitmaps */
    BAND_BYTES = 160 << 20, /* for saved pixels; a larger frame may use half its own size */
    SMALLEST_PASS = 2048,   /* triangles */
    MOST_PICTURES = 32768
};

typedef struct schedule {
    ts_draw_job *job;
    ts_pass pass;
    uint32_t picture;
    uint32_t first_pass, largest_pass; /* slots */
    bool is_large;                     /* it has more slots than the first pass takes */
    bool probes;
    double done, share; /* of the whole call: before this band, and in it */
} schedule;

static uint32_t slots_each(const schedule *s, uint32_t layer) {
    ts_style style = ts_style_in(&s->job->layers[layer], s->pass.kind);
    return ts_shapes_per_triangle(&style);
}

static uint32_t slots_of(const schedule *s, ts_slice one) {
    const ts_draw_job *job = s->job;
    uint32_t slots = one.count * slots_each(s, one.layer);
    uint32_t unit = job->backend == TRISPAWN_MEMORY_DEVICE ? TS_GPU_SLOT_UNIT : TS_CPU_SLOT_UNIT;
    return TS_ROUND_UP(slots, unit);
}

/* On the GPU, launching a small layer's kernels takes longer than they run, so layers share them.
 */
static bool share_launches(const schedule *s, const ts_slice *slices, uint32_t count) {
    const ts_draw_job *job = s->job;
    bool small = job->backend == TRISPAWN_MEMORY_DEVICE && !job->filter &&
                 (uint64_t)s->pass.slots * s->pass.frame.count <= 1 << 17;
    for (uint32_t i = 0; i < count; i++)
        small &= job->layers[slices[i].layer].spawns && slices[i].count > 0;
    return small;
}

/* A layer with sprites has its passes to itself. */
static trispawn_status set_up_slices(const schedule *s, const ts_slice *slices, uint32_t count,
                                     ts_pass *each, ts_lease *sprites) {
    const ts_draw_job *job = s->job;
    const ts_layer *top = &job->layers[slices->layer];
    uint32_t step = share_launches(s, slices, count) ? count : 1;
    for (uint32_t i = 0; i < count; i += step) {
        TS_TRY(ts_fetch_slices(job, job->backend, s->picture, slices + i, step, each + i));
        if (top->fill_set && slices->count > 0)
            TS_TRY(ts_lease_sprites(job, top, s->picture, each, sprites));
        TS_TRY(TS_BACKEND(job->backend, set_up)(job->context, each + i, step));
    }
    return TRISPAWN_OK;
}

static trispawn_status draw_pass(schedule *s, const ts_slice *slices, uint32_t count,
                                 bool *finished) {
    const ts_draw_job *job = s->job;
    ts_pass *pass = &s->pass;
    TS_TRY(ts_progress(job->context, pass->progress[0]));
    pass->slots = 0;
    for (uint32_t i = 0; i < count; i++) {
        pass->slots += slots_of(s, slices[i]);
        pass->occluded |= job->layers[slices[i].layer].style.blend != TRISPAWN_BLEND_ADD;
    }
    ts_pass each[TRISPAWN_MAX_LAYERS];
    for (uint32_t i = 0, slot = 0; i < count; slot += slots_of(s, slices[i++])) {
        each[i] = *pass;
        each[i].first_slot = slot;
    }
    ts_lease sprites = {0};
    trispawn_status status = set_up_slices(s, slices, count, each, &sprites);
    if (status == TRISPAWN_OK)
        status = TS_BACKEND(job->backend, paint)(job->context, &each[count - 1], finished);
    ts_end_lease(&sprites);
    return status;
}

/* The next pass takes the band's progress on to `part`. */
static void advance(schedule *s, double part) {
    s->pass.progress[0] = s->pass.progress[1];
    s->pass.progress[1] = s->done + s->share * part;
}

/* Whether two layers can be painted in one pass. Only figures leave any of their look behind. */
static bool go_together(const ts_style *a, const ts_style *b) {
    if (a->primitive != TS_FIGURES || b->primitive != TS_FIGURES)
        return a->primitive == b->primitive;
    return a->corners == b->corners && a->fill == b->fill && a->fill != TRISPAWN_FILL_IMAGE &&
           a->blend != TRISPAWN_BLEND_MESH && b->blend != TRISPAWN_BLEND_MESH &&
           (a->outline_width > 0) == (b->outline_width > 0) && a->outline_color == b->outline_color;
}

/* How many of a layer's shapes a pass may take, in all its pictures. */
static uint32_t most_shapes(const ts_layer *layer) {
    return layer->fill_set ? ts_most_leased(layer->fill_set) : UINT32_MAX;
}

/* Cuts about `slots` worth off the top of triangles `floor` to *end - 1, and returns the number of
 * slices, which is at least one. */
static uint32_t cut_slices(const schedule *s, uint64_t floor, uint64_t *end, uint32_t slots,
                           ts_slice *slices /* [TRISPAWN_MAX_LAYERS] */) {
    const ts_draw_job *job = s->job;
    uint32_t count = 0;
    slices[0] = (ts_slice){0, 0, 0};
    for (uint32_t layer = job->layer_count; layer-- > 0 && *end > floor && slots > 0;) {
        const ts_layer *own = &job->layers[layer];
        if (own->style.below >= *end)
            continue;
        if (count > 0 && !go_together(&own->style, &job->layers[slices[0].layer].style))
            break;
        uint32_t each = slots_each(s, layer);
        uint32_t taken = (uint32_t)TS_MIN(*end - own->style.below, TS_CEIL_DIV(slots, each));
        taken = TS_MIN(taken, most_shapes(own));
        *end -= taken;
        slots -= TS_MIN(slots, taken * each);
        slices[count++] = (ts_slice){layer, taken, *end - own->style.below};
    }
    return TS_MAX(count, 1);
}

/* Draws triangles `floor` to *end - 1, and leaves in *end the lowest that was needed. */
static trispawn_status front_to_back(schedule *s, ts_pass_kind kind, uint64_t floor,
                                     uint64_t *end) {
    uint64_t total = TS_MAX(*end - floor, 1);
    uint32_t slots = s->first_pass;
    double part = kind == TS_PASS_PROBE ? 0.5 : 1;
    bool finished = false;
    s->pass.kind = kind;
    s->pass.resumes = s->pass.occluded = false;
    do {
        ts_slice slices[TRISPAWN_MAX_LAYERS];
        uint32_t count = cut_slices(s, floor, end, slots, slices);
        s->pass.last = *end == floor;
        s->pass.waits = !s->pass.last && s->is_large;
        advance(s, part * (1 - (double)(*end - floor) / (double)total));
        TS_TRY(draw_pass(s, slices, count, &finished));
        s->pass.resumes = true;
        slots = TS_MIN(slots + slots / 2, s->largest_pass);
    } while (!s->pass.last && !finished);
    return TRISPAWN_OK;
}

/* The frame itself carries the picture from one slice, and one layer, to the next. */
static trispawn_status draw_like_cimg(schedule *s, uint32_t layer) {
    const ts_layer *own = &s->job->layers[layer];
    uint64_t end = own->style.below + own->count, lowest = own->style.below;
    bool probes = s->probes && own->count > 0;
    if (probes) {
        lowest = end;
        TS_TRY(front_to_back(s, TS_PASS_PROBE, own->style.below, &lowest));
    }
    s->pass.kind = TS_PASS_CIMG;
    s->pass.resumes = probes;
    s->pass.last = true;
    s->pass.waits = false;
    end -= own->style.below;
    lowest -= own->style.below;
    ts_slice next = {layer, 0, lowest};
    do {
        bool finished;
        next.count = (uint32_t)TS_MIN(end - next.first, s->largest_pass / slots_each(s, layer));
        advance(s, 1 - 0.5 * (double)(end - next.first - next.count) /
                           (double)TS_MAX(end - lowest, 1));
        TS_TRY(draw_pass(s, &next, 1, &finished));
        s->pass.under = s->pass.frame;
        next.first += next.count;
    } while (next.first < end);
    return TRISPAWN_OK;
}

static trispawn_status draw_band(schedule s) {
    uint64_t end = s.job->count;
    s.pass.progress[1] = s.done;
    if (!ts_is_cimg(s.job->desc.rule))
        return front_to_back(&s, TS_PASS_BLEND, 0, &end);
    s.share /= s.job->layer_count;
    for (uint32_t layer = 0; layer < s.job->layer_count; layer++) {
        TS_TRY(draw_like_cimg(&s, layer));
        s.done += s.share;
    }
    return TRISPAWN_OK;
}

/* Pixels of shapes in one pass: a fraction of a second, so that a display's GPU is not held up and
 * an interruption is soon seen. */
static double most_work(const ts_draw_job *job) {
    return job->backend == TRISPAWN_MEMORY_DEVICE ? 3e10 : 2e9 * job->context->threads;
}

/* The GPU looks at a sample only if the shapes could be that much work, and it can. */
static bool wants_survey(const ts_draw_job *job) {
    double pixels = (double)job->frame.width * job->frame.height, work = 0;
    if (job->backend == TRISPAWN_MEMORY_HOST)
        return job->count > SMALLEST_PASS;
    for (uint32_t i = 0; i < job->layer_count; i++)
        work += (double)job->layers[i].count *
                (job->layers[i].spawns ? TS_MIN(job->layers[i].largest_area, pixels) : pixels);
    return work > most_work(job) && !ts_job_reads(job, TRISPAWN_MEMORY_DEVICE);
}

/* The GPU sets up a whole pass in less time than it takes to wait for one. The CPU starts with
 * about as many triangles as will show. `slots` is what the whole job takes. */
static trispawn_status size_passes(schedule *s, double slots) {
    ts_draw_job *job = s->job;
    size_t bitmaps = TS_CEIL_DIV(job->frame.width, 64) + TS_CEIL_DIV(job->frame.height, 32);
    size_t figure_bytes = 0;
    for (uint32_t i = 0; i < job->layer_count; i++)
        figure_bytes = TS_MAX(figure_bytes, ts_figure_bytes(&job->layers[i].style));
    s->largest_pass =
        (uint32_t)(PASS_BYTES / (sizeof(ts_shape) + figure_bytes + TS_CEIL_DIV(bitmaps, 8)));
    if (wants_survey(job))
        TS_TRY(ts_survey_job(job));
    double work = job->survey.depth * job->frame.width * job->frame.height;
    if (work * TS_MIN(job->frame.count * slots, s->largest_pass) > most_work(job) * slots)
        s->largest_pass = (uint32_t)TS_MAX(most_work(job) * slots / work, SMALLEST_PASS);
    s->first_pass = s->largest_pass;
    s->probes = true;
    if (job->backend == TRISPAWN_MEMORY_DEVICE)
        return TRISPAWN_OK;
    uint64_t expected = TS_MAX(ts_expected_triangles(job), SMALLEST_PASS);
    if (expected < job->count)
        s->first_pass =
            (uint32_t)TS_MIN(slots * (double)expected / (double)job->count, s->largest_pass);
    s->probes = job->count > s->largest_pass || job->survey.density > 8;
    return TRISPAWN_OK;
}

static uint32_t band_height(const trispawn_frame *frame) {
    size_t budget = TS_MAX(BAND_BYTES, (size_t)frame->width * frame->height * frame->channels / 2);
    size_t rows = budget / (TS_ROUND_UP((size_t)frame->width, 64) * TS_SAVED_PIXEL_BYTES);
    return (uint32_t)TS_MIN(rows / TS_BAND_ALIGNMENT * TS_BAND_ALIGNMENT, frame->height);
}

trispawn_status ts_run_draw(ts_draw_job *job, double done, double share) {
    const trispawn_frame *frame = &job->frame;
    schedule s = {.job = job, .pass = {.frame = *frame}, .done = done};
    double slots = 0;
    uint64_t leasable = MOST_PICTURES; /* pictures whose sprites a pass may take; 0 cuts up one */
    bool saves = false;                /* some pixels, even if one pass could hold all the slots */
    for (uint32_t i = 0; i < job->layer_count; i++) {
        const ts_layer *layer = &job->layers[i];
        if (job->desc.wrap && !layer->spawns)
            TS_TRY(ts_measure_wraps(job, i));
        slots += (double)layer->count * ts_shapes_per_triangle(&layer->style);
        saves |= layer->style.blend == TRISPAWN_BLEND_MESH ||
                 (i > 0 && !go_together(&layer->style, &layer[-1].style));
        if (layer->fill_set)
            leasable = TS_MIN(leasable, most_shapes(layer) / TS_MAX(layer->count, 1));
        s.pass.additive |= layer->style.blend == TRISPAWN_BLEND_ADD;
    }
    TS_TRY(size_passes(&s, slots));

    s.is_large = slots > s.first_pass || leasable == 0;
    size_t each =
        (size_t)TS_MIN(slots, s.largest_pass) + (size_t)job->layer_count * TS_GPU_SLOT_UNIT;
    size_t pictures = s.is_large ? 1 : TS_MIN(s.largest_pass / each, leasable);
    uint32_t rows = s.is_large || saves ? band_height(frame) : frame->height;
    if (saves)
        pictures = TS_MIN(pictures, BAND_BYTES / TS_SAVED_PIXEL_BYTES /
                                        TS_ROUND_UP((size_t)frame->width, 64) /
                                        TS_ROUND_UP((size_t)frame->height, 64));
    pictures = TS_MAX(pictures, 1);

    for (size_t picture = 0; picture < frame->count; picture += pictures) {
        s.picture = job->first_picture + (uint32_t)picture;
        s.pass.frame.pixels = ts_pixel_at(frame, picture, 0, 0);
        s.pass.frame.count = (uint32_t)TS_MIN(pictures, frame->count - picture);
        s.pass.progress[0] = s.done;
        TS_TRY(ts_set_background(job, s.picture, &s.pass));
        for (s.pass.top = 0; s.pass.top < frame->height; s.pass.top += rows) {
            s.pass.bottom = TS_MIN(s.pass.top + rows, frame->height);
            s.share = share * (s.pass.bottom - s.pass.top) / frame->height * s.pass.frame.count /
                      frame->count;
            TS_TRY(draw_band(s));
            s.done += s.share;
        }
    }
    return TRISPAWN_OK;
}
