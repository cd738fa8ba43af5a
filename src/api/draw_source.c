/* Brings a chunk of triangles to where it is drawn. */
#include "api/draw_job.h"
#include "api/spawn.h"

enum { FLOATS = 7 }; /* the most that a triangle has: six coordinates and an opacity */

/* Room for FLOATS arrays of *stride floats, and then the colours. */
static trispawn_status reserve_arrays(const ts_draw_job *job, const ts_backend *backend,
                                      size_t count, float **floats, size_t *stride) {
    *stride = TS_ROUND_UP(count, 16);
    return ts_reserve(job->context, TS_SLOT_DRAW_SOURCE, (ts_space)backend->memory,
                      *stride * (FLOATS * sizeof(float) + 3), floats);
}

static trispawn_status spawn_chunk(const ts_draw_job *job, const ts_backend *backend,
                                   uint32_t picture, uint32_t pictures, uint64_t first,
                                   uint32_t count, ts_source *chunk) {
    float *floats;
    size_t stride;
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    particles.count = (uint64_t)pictures * count;
    TS_TRY(reserve_arrays(job, backend, particles.count, &floats, &stride));
    particles.memory = backend->memory;
    chunk->x = particles.x = floats;
    chunk->y = particles.y = floats + stride;
    chunk->radius = particles.radius = floats + 2 * stride;
    chunk->angle = particles.angle = floats + 3 * stride;
    chunk->velocity = particles.velocity = chunk->time != 0 ? floats + 4 * stride : NULL;
    chunk->opacity = particles.opacity = floats + 5 * stride;
    chunk->color = particles.color = (uint8_t *)(floats + FLOATS * stride);
    chunk->color_pitch = particles.color_pitch;
    trispawn_spawn_desc slice = *job->scene;
    slice.scene += picture;
    slice.first += first;
    slice.count = count;
    return count ? ts_spawn_scenes(job->context, backend, &slice, pictures, &particles)
                 : TRISPAWN_OK;
}

/* Copies the arrays of `chunk` between the host and the GPU, and points it at the copies. */
static trispawn_status copy_chunk(const ts_draw_job *job, const ts_backend *backend, uint32_t count,
                                  ts_source *chunk) {
    float *floats;
    size_t stride;
    TS_TRY(reserve_arrays(job, backend, count, &floats, &stride));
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
