/* Brings a slice of triangles to where it is drawn. */
#include "draw/job.h"
#include "spawn/spawn.h"

/* Every basic array is spawned, needed or not, since the GPU's fastest kernel takes no fewer. */
static trispawn_status spawn_slice(const ts_draw_job *job, trispawn_memory backend,
                                   uint32_t picture, uint32_t pictures, uint64_t first,
                                   uint32_t count, ts_source *slice) {
    uint64_t total = (uint64_t)pictures * count;
    void *block;
    TS_TRY(ts_reserve(job->context, TS_USE_DRAW_SOURCE, (ts_space)backend,
                      ts_particle_bytes(TS_BASIC_ATTRIBUTES, total), &block));
    slice->particles = ts_particles_in(block, backend, TS_BASIC_ATTRIBUTES, total);
    trispawn_spawn_desc desc = *job->scene;
    desc.scene += picture;
    desc.first += first;
    desc.count = count;
    TS_TRY(ts_spawn_scenes(job->context, &desc, pictures, &slice->particles));
    if (slice->time == 0)
        slice->particles.velocity = NULL;
    return TRISPAWN_OK;
}

/* Copies the arrays of `slice` between the host and the GPU, and points it at the copies. */
static trispawn_status copy_slice(trispawn_context *context, trispawn_memory backend,
                                  ts_source *slice) {
    const ts_source from = *slice;
    ts_attribute_set attributes = ts_attributes_in(&from.particles);
    size_t count = from.particles.count, bytes = ts_particle_bytes(attributes, count);
    size_t corner_bytes = from.corners ? 6 * count * sizeof(float) : 0;
    uint8_t *block;
    TS_TRY(
        ts_reserve(context, TS_USE_DRAW_SOURCE, (ts_space)backend, bytes + corner_bytes, &block));
    slice->particles = ts_particles_in(block, backend, attributes, count);
    slice->corners = from.corners ? (const float *)(block + bytes) : NULL;
    TS_TRY(ts_copy_particles(context, &slice->particles, &from.particles));
    return ts_copy_rows(context, true, block + bytes, corner_bytes, from.corners, corner_bytes,
                        corner_bytes, 1);
}

trispawn_status ts_fetch_slice(const ts_draw_job *job, trispawn_memory backend, uint32_t picture,
                               uint32_t pictures, uint64_t first, uint32_t count,
                               ts_source *slice) {
    *slice = job->source;
    if (job->scene)
        return spawn_slice(job, backend, picture, pictures, first, count, slice);
    slice->particles = ts_slice_particles(&slice->particles, first, count);
    if (slice->corners)
        slice->corners += 6 * first;
    return slice->particles.memory == backend ? TRISPAWN_OK
                                              : copy_slice(job->context, backend, slice);
}
