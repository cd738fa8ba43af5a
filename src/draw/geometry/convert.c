/* The calls that give geometry to the caller, and their work on the CPU. */
#include "draw/geometry/convert.h"

#include "draw/pictures/sprites.h"

enum { TASK_SHAPES = 1 << 14 };

static void convert_task(void *user, size_t task, uint32_t worker) {
    (void)worker;
    const ts_convert_job *job = user;
    size_t end = TS_MIN((task + 1) * TASK_SHAPES, job->source.particles.count);
    for (size_t i = task * TASK_SHAPES; i < end; i++)
        ts_convert(job, i);
}

trispawn_status ts_cpu_convert(trispawn_context *context, const ts_convert_job *job) {
    ts_parallel_for(context, TS_CEIL_DIV(job->source.particles.count, TASK_SHAPES), convert_task,
                    (void *)job);
    return TRISPAWN_OK;
}

static trispawn_status give_corners(trispawn_context *context, const trispawn_draw_desc *given,
                                    const trispawn_particles *particles, ts_convert_job job,
                                    const char *name) {
    trispawn_draw_desc desc;
    const trispawn_particles *own = &job.source.particles;
    const void *to = job.corners ? (const void *)job.corners : job.vertices;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_draw_desc(context, &desc, given));
    job.source = ts_empty_source(&desc, &desc);
    TS_TRY(ts_read_drawn_particles(context, &job.source, particles));
    if (own->sides || own->inner)
        return ts_invalid(context, "%s are for triangles, but the particles have other shapes",
                          name);
    if (own->count == 0)
        return TRISPAWN_OK;
    if (!to)
        return ts_invalid(context, "%s is NULL", name);
    TS_TRY(ts_check_pointer(context, to, sizeof(float), own->memory, name));
    return TS_BACKEND(own->memory, convert)(context, &job);
}

trispawn_status trispawn_corners(trispawn_context *context, const trispawn_draw_desc *desc,
                                 const trispawn_particles *particles, float *corners) {
    return give_corners(context, desc, particles, (ts_convert_job){.corners = corners}, "corners");
}

trispawn_status trispawn_vertices(trispawn_context *context, const trispawn_draw_desc *desc,
                                  const trispawn_particles *particles, trispawn_vertex *vertices) {
    return give_corners(context, desc, particles, (ts_convert_job){.vertices = vertices},
                        "vertices");
}

trispawn_status trispawn_contours(trispawn_context *context, const trispawn_draw_desc *given,
                                  const trispawn_layer *layer, float inset,
                                  trispawn_contour *contours) {
    trispawn_layer own = TRISPAWN_LAYER_INIT;
    trispawn_draw_desc desc;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_struct(context, &own, layer, "layer"));
    TS_TRY(ts_read_draw_desc(context, &desc, given));
    ts_source source = ts_empty_source(&desc, &desc);
    TS_TRY(own.triangles ? ts_read_triangles(context, &source, own.triangles)
                         : ts_read_drawn_particles(context, &source, own.particles));
    if (source.particles.memory != TRISPAWN_MEMORY_HOST ||
        (!contours && source.particles.count > 0))
        return ts_invalid(context, "contours and the layer's arrays must be in host memory");
    if (!(inset >= 0 && isfinite(inset)))
        return ts_invalid(context, "inset is %g, but must be finite and 0 or more", inset);
    ts_sprites sprites = ts_sprites_of(&desc);
    if (sprites.count)
        TS_TRY(ts_size_sprites(context, desc.fill_set, &sprites, &source));
    return ts_report_fault(context,
                           TS_SIMD_PICK(context, ts_find_contours)(&source, inset, contours));
}
