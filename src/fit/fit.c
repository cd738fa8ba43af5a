/* The calls of fitting, and their checks. */
#include <inttypes.h>

#include "core/frame.h"
#include "core/gpu.h"
#include "fit/job.h"
#include "spawn/particles.h"

TS_DEFINE_INIT(trispawn_fit_desc, desc, TRISPAWN_FIT_DESC_INIT)

enum { ALL_SHAPES = TRISPAWN_FIT_TRIANGLE | TRISPAWN_FIT_DISC | TRISPAWN_FIT_BOX };

static trispawn_status read_desc(trispawn_context *context, trispawn_fit_desc *desc,
                                 const trispawn_fit_desc *given) {
    *desc = (trispawn_fit_desc)TRISPAWN_FIT_DESC_INIT;
    TS_TRY(ts_enter(context));
    if (given)
        TS_TRY(ts_read_struct(context, desc, given, "fit_desc"));
    if (desc->count - 1 >= TRISPAWN_MAX_FIT_COUNT)
        return ts_invalid(context, "count is %u, but a fit takes 1 to %d shapes", desc->count,
                          TRISPAWN_MAX_FIT_COUNT);
    if (desc->shapes - 1 >= ALL_SHAPES)
        return ts_invalid(context, "shapes is %u, but must be one or more trispawn_fit_shape bits",
                          desc->shapes);
    if (desc->effort - 1 >= TRISPAWN_MAX_EFFORT)
        return ts_invalid(context, "effort is %u, but must be 1 to %d", desc->effort,
                          TRISPAWN_MAX_EFFORT);
    if (!(desc->opacity == 0 || (desc->opacity >= 0.01f && desc->opacity <= 1)))
        return ts_invalid(context, "opacity is %g, but a fit needs 0.01 to 1", desc->opacity);
    if (desc->background > TRISPAWN_FIT_AUTO && desc->background != TRISPAWN_FIT_TRANSPARENT)
        return ts_invalid(context, "background is 0x%X, which is no colour", desc->background);
    if ((desc->width || desc->height) &&
        (desc->width - 1 >= TRISPAWN_MAX_SIDE || desc->height - 1 >= TRISPAWN_MAX_SIDE))
        return ts_invalid(context, "the size is %ux%u, but a side must be 1 to %d px", desc->width,
                          desc->height, TRISPAWN_MAX_SIDE);
    if (desc->low_poly > 1)
        return ts_invalid(context, "low_poly is %u, but must be 0 or 1", desc->low_poly);
    if (desc->low_poly && desc->shapes != TRISPAWN_FIT_TRIANGLE)
        return ts_invalid(context, "a low-poly mesh is of triangles, and takes no other shape");
    if (desc->low_poly && desc->opacity != 0 && desc->opacity != 1)
        return ts_invalid(context, "opacity is %g, but a low-poly mesh is opaque", desc->opacity);
    return TRISPAWN_OK;
}

static ts_attribute_set attributes_for(const trispawn_fit_desc *desc) {
    return (TS_BASIC_ATTRIBUTES & ~TS_HAS(velocity)) | (desc->low_poly ? 0 : TS_HAS(sides)) |
           (desc->shapes & TRISPAWN_FIT_TRIANGLE ? TS_CORNER_ATTRIBUTES : 0) |
           (desc->shapes & ~TRISPAWN_FIT_TRIANGLE ? TS_HAS(stretch) : 0);
}

trispawn_status trispawn_alloc_for_fit(trispawn_context *context, const trispawn_fit_desc *desc,
                                       trispawn_particles *particles, trispawn_buffer **buffer) {
    trispawn_fit_desc own;
    if (buffer)
        *buffer = NULL;
    TS_TRY(read_desc(context, &own, desc));
    return ts_alloc_particles(context, attributes_for(&own), particles, buffer);
}

static trispawn_status read_pictures(trispawn_context *context, const trispawn_frame *pictures,
                                     ts_fit_job *job) {
    TS_TRY(ts_read_frame(context, &job->pictures, pictures));
    if (!job->desc.width) {
        job->desc.width = job->pictures.width;
        job->desc.height = job->pictures.height;
    }
    if (!job->desc.weights)
        return TRISPAWN_OK;
    const trispawn_status status = ts_read_frame(context, &job->weights, job->desc.weights);
    if (status != TRISPAWN_OK)
        return ts_fail(context, status, "weights: %s", context->error);
    if (job->weights.count != 1 && job->weights.count != job->pictures.count)
        return ts_invalid(context,
                          "there are %u weights for %u pictures: give one, or one for each",
                          job->weights.count, job->pictures.count);
    return TRISPAWN_OK;
}

/* Leaves the arrays that are written. Those that would only hold their default may be absent. */
static trispawn_status read_rows(trispawn_context *context, const ts_fit_job *job,
                                 trispawn_particles *rows, const trispawn_particles *given) {
    const uint64_t count = (uint64_t)job->desc.count * job->pictures.count;
    const ts_attribute_set optional = TS_HAS(angle) | TS_HAS(sides) | TS_HAS(stretch);
    ts_attribute_set needed = attributes_for(&job->desc);
    TS_TRY(ts_read_particles(context, rows, given));
    if (rows->count != count)
        return ts_invalid(
            context, "particles.count is %" PRIu64 ", but %u pictures of %u shapes need %" PRIu64,
            rows->count, job->pictures.count, job->desc.count, count);
    *rows = ts_only(rows, needed | optional);
    needed &= job->desc.shapes == TRISPAWN_FIT_TRIANGLE ? ~optional : needed;
    const ts_attribute_set missing = needed & ~ts_attributes_in(rows);
    if (!missing)
        return TRISPAWN_OK;
    const trispawn_attribute *first = trispawn_attribute_at((size_t)__builtin_ctz(missing));
    return ts_invalid(context,
                      "particles.%s is NULL, but this fit needs it: see trispawn_alloc_for_fit",
                      first ? first->name : "color");
}

trispawn_status trispawn_fit(trispawn_context *context, const trispawn_fit_desc *desc,
                             const trispawn_frame *pictures, const trispawn_particles *particles,
                             uint32_t *backgrounds) {
    ts_fit_job job = {.backgrounds = backgrounds};
    trispawn_particles rows;
    TS_TRY(read_desc(context, &job.desc, desc));
    TS_TRY(read_pictures(context, pictures, &job));
    TS_TRY(read_rows(context, &job, &rows, particles));
    TS_TRY(ts_check_pointer(context, backgrounds, sizeof *backgrounds, TRISPAWN_MEMORY_HOST,
                            "backgrounds"));
    const bool to_gpu = rows.memory == TRISPAWN_MEMORY_DEVICE;
    job.particles = rows;
    job.is_previewed = !to_gpu && job.pictures.count == 1;
    if (to_gpu) {
        const ts_attribute_set attributes = ts_attributes_in(&rows);
        void *block;
        TS_TRY(ts_reserve(context, TS_USE_FIT_PARTICLES, TS_SPACE_HOST,
                          ts_particle_bytes(attributes, rows.count), &block));
        job.particles = ts_particles_in(block, TRISPAWN_MEMORY_HOST, attributes, rows.count);
    }
    TS_TRY(job.desc.low_poly
               ? ts_fit_low_poly(context, &job)
               : ts_fit_overlapping(context, &job, to_gpu ? rows.memory : job.pictures.memory));
    if (!to_gpu)
        return TRISPAWN_OK;
    TS_TRY(ts_copy_particles(context, &rows, &job.particles));
    return ts_gpu_wait(context);
}
