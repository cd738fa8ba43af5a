/* Brings a slice of triangles to where it is drawn. */
#include "draw/fill.h"
#include "draw/job.h"

/* Every basic array is spawned, needed or not, since the GPU's fastest kernel takes no fewer. */
static trispawn_status spawn_slice(const ts_draw_job *job, trispawn_memory backend, uint32_t layer,
                                   const trispawn_spawn_desc *slice, ts_pass *pass) {
    trispawn_particles *particles = &pass->source.particles;
    ts_attribute_set attributes = ts_attributes_of(slice);
    uint64_t total = pass->frame.count * slice->count;
    void *block;
    TS_TRY(ts_reserve(job->context, TS_USE_DRAW_SOURCE, (ts_space)backend,
                      ts_particle_bytes(attributes, total), &block));
    *particles = ts_particles_in(block, backend, attributes, total);
    TS_TRY(ts_spawn_scenes(job->context, slice, pass->frame.count, layer, particles));
    if (ts_moves(slice))
        return ts_move_to_draw(job->context, slice, layer, job->moment, particles);
    if (pass->source.time == 0)
        particles->velocity = NULL;
    return TRISPAWN_OK;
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

trispawn_status ts_fetch_slice(const ts_draw_job *job, trispawn_memory backend, uint32_t layer,
                               uint32_t picture, uint64_t first, uint32_t count, ts_pass *pass) {
    const ts_layer *own = &job->layers[layer];
    ts_source *slice = &pass->source;
    *slice = own->source;
    slice->time = job->moment.epoch + job->moment.rest;
    pass->first = own->style.below + first;
    pass->count = count;
    pass->style = ts_style_in(own, pass->kind);
    pass->starts_layer = first + count == own->count;
    if (pass->style.fill == TRISPAWN_FILL_IMAGE && pass->slots > 0)
        TS_TRY(ts_find_texture(job->context, backend, layer, own->fill_picture, &pass->style));
    if (own->spawns) {
        trispawn_spawn_desc desc = own->scene;
        desc.scene += picture;
        desc.first += first;
        desc.count = count;
        return spawn_slice(job, backend, layer, &desc, pass);
    }
    first += picture * own->count;
    slice->particles =
        ts_slice_particles(&slice->particles, first, (uint64_t)pass->frame.count * count);
    if (slice->corners)
        slice->corners += 2 * first * slice->sides;
    return slice->particles.memory == backend ? TRISPAWN_OK
                                              : copy_slice(job->context, backend, slice);
}
