/* Brings a chunk of triangles to where it is drawn. */
#include "api/draw_job.h"
#include "api/spawn.h"

/* Every array is spawned, needed or not, since the GPU's fastest kernel takes no fewer. */
static trispawn_status spawn_chunk(const ts_draw_job *job, const ts_backend *backend,
                                   uint32_t picture, uint32_t pictures, uint64_t first,
                                   uint32_t count, ts_source *chunk) {
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    TS_TRY(ts_stage_particles(job->context, TS_SLOT_DRAW_SOURCE, backend->memory,
                              (uint64_t)pictures * count, true, &particles));
    chunk->x = particles.x;
    chunk->y = particles.y;
    chunk->radius = particles.radius;
    chunk->angle = particles.angle;
    chunk->velocity = chunk->time != 0 ? particles.velocity : NULL;
    chunk->opacity = particles.opacity;
    chunk->color = particles.color;
    chunk->color_pitch = particles.color_pitch;
    trispawn_spawn_desc slice = *job->scene;
    slice.scene += picture;
    slice.first += first;
    slice.count = count;
    return ts_spawn_scenes(job->context, backend, &slice, pictures, &particles);
}

/* Copies the arrays of `chunk` between the host and the GPU, and points it at the copies. */
static trispawn_status copy_chunk(const ts_draw_job *job, const ts_backend *backend, uint32_t count,
                                  ts_source *chunk) {
    enum { FLOATS = 7 }; /* the most that a triangle has: six coordinates and an opacity */
    float *floats;
    size_t stride = TS_ROUND_UP((size_t)count, 16);
    TS_TRY(ts_reserve(job->context, TS_SLOT_DRAW_SOURCE, (ts_space)backend->memory,
                      stride * (FLOATS * sizeof(float) + 3), &floats));
    uint8_t *color = (uint8_t *)(floats + FLOATS * stride);
    const float **arrays[] = {&chunk->corners, &chunk->x,        &chunk->y,      &chunk->radius,
                              &chunk->angle,   &chunk->velocity, &chunk->opacity};
    for (size_t i = 0; i < TS_COUNT_OF(arrays); i++) {
        if (!*arrays[i])
            continue;
        size_t width = arrays[i] == &chunk->corners ? 6 : 1, bytes = width * count * sizeof(float);
        TS_TRY(ts_copy_rows(job->context, true, floats, bytes, *arrays[i], bytes, bytes, 1));
        *arrays[i] = floats;
        floats += width * stride;
    }
    if (chunk->color) {
        TS_TRY(
            ts_copy_rows(job->context, true, color, 3, chunk->color, chunk->color_pitch, 3, count));
        chunk->color = color;
        chunk->color_pitch = 3;
    }
    return TRISPAWN_OK;
}

static const float *skip(const float *array, uint64_t elements) {
    return array ? array + elements : NULL;
}

trispawn_status ts_fetch_chunk(const ts_draw_job *job, const ts_backend *backend, uint32_t picture,
                               uint32_t pictures, uint64_t first, uint32_t count,
                               ts_source *chunk) {
    *chunk = job->source;
    if (job->scene)
        return spawn_chunk(job, backend, picture, pictures, first, count, chunk);
    chunk->corners = skip(chunk->corners, 6 * first);
    chunk->x = skip(chunk->x, first);
    chunk->y = skip(chunk->y, first);
    chunk->radius = skip(chunk->radius, first);
    chunk->angle = skip(chunk->angle, first);
    chunk->velocity = skip(chunk->velocity, first);
    chunk->opacity = skip(chunk->opacity, first);
    if (chunk->color)
        chunk->color += first * chunk->color_pitch;
    return job->source_memory == backend->memory ? TRISPAWN_OK
                                                 : copy_chunk(job, backend, count, chunk);
}
