/* How far a layer's triangles reach, and how many copies of each a wrapped picture needs. */
#include "draw/job.h"

/* A box of this many frames meets one more than that, or two if snapping tips it over. A
 * soft figure may be widened by a pixel each way. */
static uint32_t wraps_for(double frames, const ts_style *style) {
    double slack = (style->corners ? 2.01 : 0.01) / TS_MIN(style->width, style->height);
    return (uint32_t)(TS_MIN(frames, TRISPAWN_MAX_WRAPS) * (1 + 1e-6) + slack) + 2;
}

static double farthest(ts_interval interval) {
    return TS_MAX(-interval.lo, interval.hi);
}

trispawn_status ts_bound_scene(const ts_draw_job *job, ts_layer *layer) {
    ts_spawn_bounds bounds = ts_bounds_of(&layer->scene);
    ts_widen_bounds(&layer->scene, fabs(job->moment.epoch + job->moment.rest) + job->desc.shutter,
                    &bounds);
    bool equilateral =
        !(ts_attributes_of(&layer->scene) & (TS_HAS(stretch) | TS_SHAPE_ATTRIBUTES)) &&
        !layer->style.corners;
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

trispawn_status ts_measure_wraps(const ts_draw_job *job, uint32_t layer) {
    enum { SLICE = 1 << 21 };
    ts_style *style = &job->layers[layer].style;
    uint64_t count = job->layers[layer].count * job->frame.count;
    ts_pass pass = {.frame = job->frame};
    pass.frame.count = 1; /* the pictures' arrays are measured as one */
    float frames = 0;
    for (uint64_t first = 0; first < count; first += SLICE) {
        TS_TRY(ts_fetch_slice(job, job->backend, layer, job->first_picture, first,
                              (uint32_t)TS_MIN(count - first, SLICE), &pass));
        TS_TRY(TS_BACKEND(job->backend, measure)(job->context, &pass, &frames));
    }
    style->wraps = wraps_for(frames, style);
    return TRISPAWN_OK;
}
