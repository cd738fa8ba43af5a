/* The public drawing calls: their checks, and the way to and from the back end's memory. */
#include <inttypes.h>

#include "core/gpu.h"
#include "draw/job.h"
#include "spawn/spawn.h"

TS_DEFINE_INIT(trispawn_draw_desc, desc, TRISPAWN_DRAW_DESC_INIT)
TS_DEFINE_INIT(trispawn_triangles, triangles, TRISPAWN_TRIANGLES_INIT)

static trispawn_status read_desc(trispawn_context *context, trispawn_draw_desc *desc,
                                 const trispawn_draw_desc *given) {
    *desc = (trispawn_draw_desc)TRISPAWN_DRAW_DESC_INIT;
    if (given)
        TS_TRY(ts_read_struct(context, desc, given, "draw_desc"));
    if ((unsigned)desc->rule > TRISPAWN_RULE_IDS)
        return ts_invalid(context, "rule is %d, which is no trispawn_rule", (int)desc->rule);
    if ((unsigned)desc->background > TRISPAWN_BACKGROUND_PICTURE)
        return ts_invalid(context, "background is %d, which is no trispawn_background",
                          (int)desc->background);
    if (desc->background == TRISPAWN_BACKGROUND_PICTURE && !desc->background_picture)
        return ts_invalid(context, "the background is a picture, but background_picture is NULL");
    if (desc->background_color > 0xFFFFFF)
        return ts_invalid(context, "background_color is 0x%X, not 0xRRGGBB",
                          desc->background_color);
    if (desc->outline_color > 0xFFFFFF)
        return ts_invalid(context, "outline_color is 0x%X, not 0xRRGGBB", desc->outline_color);
    if (!isfinite(desc->outline_width) || desc->outline_width < 0)
        return ts_invalid(context, "outline_width is %g, but must be finite and 0 or more",
                          desc->outline_width);
    if (!isfinite(desc->scale) || desc->scale <= 0)
        return ts_invalid(context, "scale is %g, but must be finite and above 0", desc->scale);
    if (!isfinite(desc->time))
        return ts_invalid(context, "time is %g, but must be finite", desc->time);
    if (desc->wrap > 1)
        return ts_invalid(context, "wrap is %u, but must be 0 or 1", desc->wrap);
    if (ts_is_cimg(desc->rule) && (desc->wrap || desc->outline_width > 0))
        return ts_invalid(context, "the cimg rules cannot %s: use the smooth or the sharp rule",
                          desc->wrap ? "wrap" : "draw an outline");
    return TRISPAWN_OK;
}

/* The job already has its context, frame and count. */
static trispawn_status read_style(ts_draw_job *job, const trispawn_draw_desc *given) {
    const trispawn_draw_desc *desc = &job->desc;
    TS_TRY(read_desc(job->context, &job->desc, given));
    bool ids = desc->rule == TRISPAWN_RULE_IDS;
    if (ids && job->count > TRISPAWN_MAX_IDS)
        return ts_invalid(job->context,
                          "count is %" PRIu64 ", but an id map numbers at most %d triangles",
                          job->count, TRISPAWN_MAX_IDS);
    if (!ids && desc->background == TRISPAWN_BACKGROUND_TRANSPARENT && job->frame.channels != 4)
        return ts_invalid(job->context, "a transparent background needs a frame of 4 channels");
    float outline = desc->outline_width * desc->scale;
    job->style = (ts_style){
        .rule = desc->rule,
        .width = job->frame.width,
        .height = job->frame.height,
        .outline_width = ids || outline < TS_THINNEST_OUTLINE ? 0 : outline,
        .outline_color = desc->outline_color,
    };
    job->source.time = desc->time;
    job->source.scale = desc->scale;
    return TRISPAWN_OK;
}

/* A box of this many frames meets one more than that, or two if snapping tips it over. */
static uint32_t wraps_for(double frames, const ts_style *style) {
    double slack = 0.01 / TS_MIN(style->width, style->height);
    return (uint32_t)(TS_MIN(frames, TRISPAWN_MAX_WRAPS) * (1 + 1e-6) + slack) + 2;
}

static double farthest(ts_interval interval) {
    return TS_MAX(-interval.lo, interval.hi);
}

/* Refuses a scene that could pass a limit, before any of it is spawned. */
static trispawn_status check_bounds(ts_draw_job *job) {
    ts_spawn_bounds bounds = ts_bounds_of(job->scene);
    double scale = job->desc.scale, width = job->frame.width, height = job->frame.height;
    double radius = TS_MAX(bounds.radius.hi, 0) * scale, side = 1.7320509 * radius;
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
    job->style.wraps = wraps_for(frames, &job->style);
    return TRISPAWN_OK;
}

/* The caller's arrays have no bounds, so wrapping them starts by finding the largest triangle. */
static trispawn_status measure_wraps(ts_draw_job *job) {
    enum { SLICE = 1 << 21 };
    ts_pass pass = {.style = job->style};
    float frames = 0;
    for (; pass.first < job->count; pass.first += SLICE) {
        pass.count = (uint32_t)TS_MIN(job->count - pass.first, SLICE);
        TS_TRY(ts_fetch_slice(job, job->backend, 0, 1, pass.first, pass.count, &pass.source));
        TS_TRY(TS_BACKEND(job->backend, measure)(job->context, &pass, &frames));
    }
    job->style.wraps = wraps_for(frames, &job->style);
    return TRISPAWN_OK;
}

/* Draws a host frame on the GPU. */
static trispawn_status draw_staged(ts_draw_job job) {
    trispawn_frame target = job.frame;
    job.frame = ts_packed_frame(&target, TRISPAWN_MEMORY_DEVICE);
    TS_TRY(ts_reserve(job.context, TS_USE_DRAW_FRAME, TS_SPACE_DEVICE,
                      job.frame.frame_pitch * job.frame.count, &job.frame.pixels));
    if (job.desc.background == TRISPAWN_BACKGROUND_FRAME)
        TS_TRY(ts_copy_frame(job.context, &job.frame, &target));
    TS_TRY(ts_run_draw(&job));
    TS_TRY(ts_copy_frame(job.context, &target, &job.frame));
    return ts_gpu_wait(job.context);
}

static trispawn_status draw_on_backend(ts_draw_job *job) {
    if (job->desc.wrap && !job->scene)
        TS_TRY(measure_wraps(job));
    if (job->frame.memory != job->backend)
        return draw_staged(*job);
    TS_TRY(ts_run_draw(job));
    return job->scene
               ? TRISPAWN_OK
               : ts_finish_copy(job->context, job->frame.memory, job->source.particles.memory);
}

static trispawn_status draw(ts_draw_job *job) {
    TS_TRY(ts_choose_draw_backend(job, 1, false));
    trispawn_status status = draw_on_backend(job);
    if (!ts_job_on_device(job) && ts_falls_back(job->context, status, &job->backend))
        return draw_on_backend(job);
    return status;
}

static trispawn_status draw_arrays(ts_draw_job *job, const trispawn_draw_desc *desc,
                                   const trispawn_frame *frame) {
    TS_TRY(ts_read_frame(job->context, &job->frame, frame));
    if (job->frame.count != 1)
        return ts_invalid(job->context, "frame.count is %u, but arrays are drawn into one picture",
                          job->frame.count);
    TS_TRY(read_style(job, desc));
    return draw(job);
}

static trispawn_status read_particles(ts_draw_job *job, const trispawn_particles *given) {
    trispawn_particles p = TRISPAWN_PARTICLES_INIT;
    TS_TRY(ts_enter(job->context));
    TS_TRY(ts_read_particles(job->context, &p, given));
    if (p.count > 0 && (!p.x || !p.y || !p.radius))
        return ts_invalid(job->context, "particles.%s is NULL, but corners need x, y and radius",
                          !p.x   ? "x"
                          : !p.y ? "y"
                                 : "radius");
    job->count = p.count;
    job->source.particles = p;
    return TRISPAWN_OK;
}

trispawn_status trispawn_draw_particles(trispawn_context *context, const trispawn_draw_desc *desc,
                                        const trispawn_particles *particles,
                                        const trispawn_frame *frame) {
    ts_draw_job job = {.context = context};
    TS_TRY(read_particles(&job, particles));
    return draw_arrays(&job, desc, frame);
}

trispawn_status trispawn_draw_triangles(trispawn_context *context, const trispawn_draw_desc *desc,
                                        const trispawn_triangles *triangles,
                                        const trispawn_frame *frame) {
    trispawn_triangles t = TRISPAWN_TRIANGLES_INIT;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_struct(context, &t, triangles, "triangles"));
    TS_TRY(ts_use_memory(context, t.memory, "triangles.memory"));
    if (t.count > 0 && !t.corners)
        return ts_invalid(context, "triangles.corners is NULL");
    if (t.color_pitch < 3)
        return ts_invalid(context, "triangles.color_pitch is %zu, but must be 3 or more",
                          t.color_pitch);
    if (t.count > PTRDIFF_MAX / TS_MAX(t.color_pitch, 6 * sizeof(float)))
        return ts_invalid(context, "triangles.count is %" PRIu64 ", more than memory can hold",
                          t.count);
    TS_TRY(ts_check_pointer(context, t.corners, sizeof(float), t.memory, "triangles.corners"));
    TS_TRY(ts_check_pointer(context, t.opacity, sizeof(float), t.memory, "triangles.opacity"));
    TS_TRY(ts_check_pointer(context, t.color, 1, t.memory, "triangles.color"));
    ts_draw_job job = {.context = context, .count = t.count};
    job.source.corners = t.corners;
    job.source.particles = (trispawn_particles){.memory = t.memory,
                                                .opacity = (float *)t.opacity,
                                                .color = (uint8_t *)t.color,
                                                .color_pitch = t.color_pitch};
    return draw_arrays(&job, desc, frame);
}

/* The job already has its context and frame. It keeps a pointer to `scene`. */
static trispawn_status read_scene(ts_draw_job *job, trispawn_spawn_desc *scene,
                                  const trispawn_spawn_desc *given,
                                  const trispawn_draw_desc *desc) {
    TS_TRY(ts_read_spawn_desc(job->context, scene, given));
    if (scene->scene > UINT64_MAX - (job->frame.count - 1))
        return ts_invalid(job->context, "%u scenes from scene %" PRIu64 " run past the last one",
                          job->frame.count, scene->scene);
    job->scene = scene;
    job->count = scene->count;
    TS_TRY(read_style(job, desc));
    return check_bounds(job);
}

trispawn_status trispawn_render(trispawn_context *context, const trispawn_spawn_desc *scene,
                                const trispawn_draw_desc *desc, const trispawn_frame *frame) {
    ts_draw_job job = {.context = context};
    trispawn_spawn_desc own = TRISPAWN_SPAWN_DESC_INIT;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_frame(context, &job.frame, frame));
    TS_TRY(read_scene(&job, &own, scene, desc));
    return draw(&job);
}

/* Whether the GPU has room for the frame, and for drawing and encoding a usual scene. */
static trispawn_status try_for_room(trispawn_context *context, const trispawn_frame *frame) {
    const size_t scratch_bytes = 256 << 20;
    void *room;
    TS_TRY(ts_allocate(context, TS_SPACE_DEVICE, frame->frame_pitch + scratch_bytes, &room));
    ts_release(TS_SPACE_DEVICE, room);
    return TRISPAWN_OK;
}

trispawn_status trispawn_choose_memory(trispawn_context *context, const trispawn_spawn_desc *scene,
                                       const trispawn_draw_desc *desc, const trispawn_frame *frame,
                                       uint64_t frames, trispawn_memory *memory) {
    ts_draw_job job = {.context = context};
    trispawn_spawn_desc own = TRISPAWN_SPAWN_DESC_INIT;
    TS_TRY(ts_enter(context));
    if (!memory)
        return ts_invalid(context, "memory is NULL");
    TS_TRY(ts_read_frame_layout(context, &job.frame, frame));
    job.frame.memory = TRISPAWN_MEMORY_HOST;
    job.frame.count = 1;
    TS_TRY(read_scene(&job, &own, scene, desc));
    TS_TRY(ts_choose_draw_backend(&job, frames, true));
    if (job.backend == TRISPAWN_MEMORY_DEVICE && context->device == TRISPAWN_DEVICE_AUTO)
        (void)ts_falls_back(context, try_for_room(context, &job.frame), &job.backend);
    *memory = job.backend;
    return TRISPAWN_OK;
}

trispawn_status trispawn_corners(trispawn_context *context, const trispawn_draw_desc *desc,
                                 const trispawn_particles *particles, float *corners) {
    ts_draw_job job = {.context = context};
    TS_TRY(read_particles(&job, particles));
    TS_TRY(read_desc(context, &job.desc, desc));
    if (job.count == 0)
        return TRISPAWN_OK;
    if (!corners)
        return ts_invalid(context, "corners is NULL");
    TS_TRY(
        ts_check_pointer(context, corners, sizeof(float), job.source.particles.memory, "corners"));
    job.source.time = job.desc.time;
    job.source.scale = job.desc.scale;
    return TS_BACKEND(job.source.particles.memory, corners)(context, &job.source, job.count,
                                                            corners);
}
