/* How far a layer's triangles reach, and how many copies of each a wrapped picture needs. */
#include "core/graphs.h"
#include "draw/job.h"

/* A box of this many frames meets one more than that, or two if snapping tips it over. A
 * soft figure may be widened by a pixel each way. */
static uint32_t wraps_for(double frames, const ts_style *style) {
    double slack =
        (style->primitive != TS_TRIANGLES ? 2.01 : 0.01) / TS_MIN(style->width, style->height);
    return (uint32_t)(TS_MIN(frames, TRISPAWN_MAX_WRAPS) * (1 + 1e-6) + slack) + 2;
}

static double farthest(ts_interval interval) {
    return TS_MAX(-interval.lo, interval.hi);
}

trispawn_status ts_bound_scene(const ts_draw_job *job, ts_layer *layer) {
    ts_spawn_bounds bounds = ts_bounds_of(&layer->scene);
    ts_widen_bounds(&layer->scene, fabs(job->time) + job->desc.shutter, &bounds);
    bool equilateral =
        !(ts_attributes_of(&layer->scene) & (TS_HAS(stretch) | TS_SHAPE_ATTRIBUTES)) &&
        layer->style.primitive == TS_TRIANGLES;
    double scale = job->desc.scale, width = job->frame.width, height = job->frame.height;
    double radius = TS_MAX(bounds.radius.hi, 0) * scale,
           side = (equilateral ? 1.7320509 : 2) * radius;
    layer->largest_area = side * side;
    double reach = TS_MAX(farthest(bounds.x), farthest(bounds.y)) * scale + radius;
    bool misses = bounds.x.hi * scale + radius < -1 || bounds.x.lo * scale - radius > width ||
                  bounds.y.hi * scale + radius < -1 || bounds.y.lo * scale - radius > height;
    if (!job->desc.wrap)
        reach = misses ? 0 : TS_MIN(reach, TS_MAX(width, height) + side);
    if (radius > 0 && reach > TRISPAWN_MAX_REACH)
        return ts_invalid(
            job->context,
            "x, y, radius (up to %g) and scale let a triangle reach %g px, past the limit of %d",
            bounds.radius.hi, reach, TRISPAWN_MAX_REACH);
    if (!job->desc.wrap)
        return TRISPAWN_OK;
    double frames = (side + reach * 0x1p-21) / TS_MIN(width, height); /* with float32's rounding */
    if (radius > 0 && frames > TRISPAWN_MAX_WRAPS)
        return ts_invalid(job->context,
                          "radius reaches %g, too large to wrap: a triangle may span %d frames",
                          bounds.radius.hi, TRISPAWN_MAX_WRAPS);
    layer->style.wraps = wraps_for(frames, &layer->style);
    return TRISPAWN_OK;
}

trispawn_status ts_cpu_measure(trispawn_context *context, const ts_measure_job *job, float *most) {
    (void)context;
    for (size_t i = 0; i < job->source.particles.count; i++) {
        float measure = ts_measure_at(job, i);
        *most = TS_MAX(*most, measure);
    }
    return TRISPAWN_OK;
}

trispawn_status ts_measure_layer(const ts_draw_job *job, uint32_t layer, ts_measure measure,
                                 float *most) {
    enum { SLICE = 1 << 21 };
    uint64_t count = job->layers[layer].count * job->frame.count;
    ts_pass pass = {.frame = job->frame};
    pass.frame.count = 1; /* the pictures' arrays are measured as one */
    *most = 0;
    for (uint64_t first = 0; first < count; first += SLICE) {
        ts_slice part = {layer, (uint32_t)TS_MIN(count - first, SLICE), first};
        TS_TRY(ts_fetch_slices(job, job->backend, job->first_picture, &part, 1, &pass));
        ts_measure_job slice = {pass.source, measure, job->frame.width, job->frame.height};
        TS_TRY(TS_BACKEND(job->backend, measure)(job->context, &slice, most));
    }
    return TRISPAWN_OK;
}

/* On the GPU, looking means waiting, which only many soft shapes repay. */
trispawn_status ts_measure_corners(const ts_draw_job *job, const ts_layer *layer, uint32_t *most) {
    enum { MANY = 4096 };
    const trispawn_particles *arrays = &layer->source.particles;
    float found = 0;
    *most = TRISPAWN_MAX_CORNERS;
    if (arrays->count == 0 || (arrays->memory == TRISPAWN_MEMORY_DEVICE &&
                               (arrays->count < MANY || !ts_softens_discs(&layer->style) ||
                                ts_current_capture(job->context))))
        return TRISPAWN_OK;
    ts_measure_job all = {layer->source, TS_MEASURE_CORNERS, 0, 0};
    TS_TRY(TS_BACKEND(arrays->memory, measure)(job->context, &all, &found));
    *most = (uint32_t)found;
    return TRISPAWN_OK;
}

trispawn_status ts_measure_wraps(const ts_draw_job *job, uint32_t layer) {
    ts_style *style = &job->layers[layer].style;
    float frames;
    TS_TRY(ts_measure_layer(job, layer, TS_MEASURE_SPAN, &frames));
    style->wraps = wraps_for(frames, style);
    return TRISPAWN_OK;
}
