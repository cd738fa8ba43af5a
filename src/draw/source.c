/* Brings a slice of triangles to where it is drawn. */
#include "draw/job.h"
#include "draw/raster/mipmap.h"
#include "spawn/spawn.h"

/* Every basic array is spawned, needed or not, since the GPU's fastest kernel takes no fewer. */
static trispawn_status spawn_slices(const ts_draw_job *job, trispawn_memory backend,
                                    uint32_t picture, const ts_slice *slices, uint32_t count,
                                    ts_pass *passes) {
    const uint64_t pictures = passes->frame.count;
    ts_spawn_job jobs[TRISPAWN_MAX_LAYERS];
    size_t starts[TRISPAWN_MAX_LAYERS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[i + 1] =
            starts[i] + ts_particle_bytes(ts_attributes_of(&job->layers[slices[i].layer].scene),
                                          pictures * slices[i].count);
    uint8_t *block;
    TS_TRY(ts_reserve(job->context, TS_USE_DRAW_SOURCE, (ts_space)backend, starts[count], &block));
    for (uint32_t i = 0; i < count; i++) {
        trispawn_spawn_desc desc = job->layers[slices[i].layer].scene;
        trispawn_particles *particles = &passes[i].source.particles;
        desc.scene += picture;
        desc.first += slices[i].first;
        desc.count = slices[i].count;
        /* Painting soft discs does not read their shape, but a streak's length depends on it. */
        bool unread =
            passes[i].style.primitive == TS_SOFT_DISCS && passes->slots > 0 && desc.streak == 0;
        *particles = ts_particles_in(block + starts[i], backend,
                                     ts_attributes_of(&desc) & ~(unread ? TS_SHAPE_ATTRIBUTES : 0),
                                     pictures * desc.count);
        jobs[i] = (ts_spawn_job){
            .scenes = (uint32_t)pictures, .layer = slices[i].layer, .particles = *particles};
        TS_TRY(desc.count ? ts_plan_spawn(job->context, &desc, &jobs[i]) : TRISPAWN_OK);
        if (!ts_moves(&desc) && job->time == 0)
            particles->velocity = NULL;
    }
    return slices->count ? TS_BACKEND(backend, spawn)(job->context, jobs, count) : TRISPAWN_OK;
}

/* Copies the arrays of `slice` between the host and the GPU, and points it at the copies. */
static trispawn_status copy_slice(trispawn_context *context, trispawn_memory backend,
                                  ts_source *slice) {
    const ts_source from = *slice;
    ts_attribute_set attributes = ts_attributes_in(&from.particles);
    size_t count = from.particles.count, bytes = ts_particle_bytes(attributes, count);
    size_t corner_bytes = from.corners ? count * from.sides * sizeof(float[2]) : 0;
    uint8_t *block;
    TS_TRY(
        ts_reserve(context, TS_USE_DRAW_SOURCE, (ts_space)backend, bytes + corner_bytes, &block));
    slice->particles = ts_particles_in(block, backend, attributes, count);
    slice->corners = from.corners ? (const float *)(block + bytes) : NULL;
    TS_TRY(ts_copy_particles(context, &slice->particles, &from.particles));
    return ts_copy_rows(context, true, block + bytes, corner_bytes, from.corners, corner_bytes,
                        corner_bytes, 1);
}

static trispawn_status find_slice(const ts_draw_job *job, trispawn_memory backend, uint64_t first,
                                  uint64_t count, ts_source *slice) {
    slice->particles = ts_slice_particles(&slice->particles, first, count);
    if (slice->corners)
        slice->corners += 2 * first * slice->sides;
    return slice->particles.memory == backend ? TRISPAWN_OK
                                              : copy_slice(job->context, backend, slice);
}

static trispawn_status aim_pass(const ts_draw_job *job, trispawn_memory backend, ts_slice slice,
                                ts_pass *pass) {
    const ts_layer *own = &job->layers[slice.layer];
    pass->source = own->source;
    pass->source.time = job->time;
    pass->first = own->style.below + slice.first;
    pass->count = slice.count;
    pass->style = ts_style_in(own, pass->kind);
    pass->starts_layer = slice.first + slice.count == own->count;
    if (pass->style.fill != TRISPAWN_FILL_IMAGE || own->fill_set || pass->slots == 0)
        return TRISPAWN_OK;
    return ts_find_texture(job->context, backend, slice.layer, own->fill_picture, &pass->style);
}

trispawn_status ts_fetch_slices(const ts_draw_job *job, trispawn_memory backend, uint32_t picture,
                                const ts_slice *slices, uint32_t count, ts_pass *passes) {
    const ts_layer *first = &job->layers[slices->layer];
    for (uint32_t i = 0; i < count; i++)
        TS_TRY(aim_pass(job, backend, slices[i], &passes[i]));
    TS_TRY(first->spawns
               ? spawn_slices(job, backend, picture, slices, count, passes)
               : find_slice(job, backend, slices->first + picture * first->count,
                            (uint64_t)passes->frame.count * slices->count, &passes->source));
    for (uint32_t i = 0; i < count; i++) {
        const ts_layer *own = &job->layers[slices[i].layer];
        if (own->moves)
            TS_TRY(ts_move_to_draw(job->context, &own->scene, slices[i].layer, job->time,
                                   own->spawns, &passes[i].source.particles));
    }
    bool painted = passes->slots > 0 && slices->count > 0; /* and not just surveyed or measured */
    return job->filter && painted ? job->filter(job->filter_user, picture, passes) : TRISPAWN_OK;
}
