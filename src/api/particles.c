/* Arrays of particles: checking, allocating, slicing and copying them. */
#include <inttypes.h>

#include "api/spawn.h"

TS_DEFINE_INIT(trispawn_particles, particles, TRISPAWN_PARTICLES_INIT)

enum { FLOAT_ARRAYS = 6, ARRAY_ALIGNMENT = 256 };

static const char *const NAMES[FLOAT_ARRAYS] = {"particles.x",        "particles.y",
                                                "particles.radius",   "particles.angle",
                                                "particles.velocity", "particles.opacity"};

#define FLOATS_OF(p)                                                                               \
    { &(p)->x, &(p)->y, &(p)->radius, &(p)->angle, &(p)->velocity, &(p)->opacity }

static trispawn_status read_shape(trispawn_context *context, trispawn_particles *particles,
                                  const trispawn_particles *given) {
    *particles = (trispawn_particles)TRISPAWN_PARTICLES_INIT;
    TS_TRY(ts_read_struct(context, particles, given, "particles"));
    if (particles->color_pitch < 3)
        return ts_invalid(context, "particles.color_pitch is %zu, but must be 3 or more",
                          particles->color_pitch);
    if (particles->count > TS_MAX_ARRAY_BYTES / TS_MAX(particles->color_pitch, sizeof(float)))
        return ts_invalid(context,
                          "particles.count is %" PRIu64
                          ", which at a color_pitch of %zu is more than memory can hold",
                          particles->count, particles->color_pitch);
    return ts_use_memory(context, particles->memory, "particles.memory");
}

trispawn_status ts_read_particles(trispawn_context *context, trispawn_particles *particles,
                                  const trispawn_particles *given) {
    TS_TRY(read_shape(context, particles, given));
    float **floats[] = FLOATS_OF(particles);
    for (int i = 0; i < FLOAT_ARRAYS; i++)
        TS_TRY(ts_check_pointer(context, *floats[i], sizeof(float), particles->memory, NAMES[i]));
    return ts_check_pointer(context, particles->color, 1, particles->memory, "particles.color");
}

static size_t float_array_bytes(const trispawn_particles *particles) {
    return TS_ROUND_UP(particles->count * sizeof(float), ARRAY_ALIGNMENT);
}

static size_t block_bytes(const trispawn_particles *particles) {
    return FLOAT_ARRAYS * float_array_bytes(particles) + particles->count * particles->color_pitch;
}

/* Points the arrays into a block: all of them, or those that are already there. */
static void lay_out(trispawn_particles *particles, uint8_t *block, bool all) {
    float **floats[] = FLOATS_OF(particles);
    for (int i = 0; i < FLOAT_ARRAYS; i++, block += float_array_bytes(particles))
        if (all || *floats[i])
            *floats[i] = (float *)block;
    if (all || particles->color)
        particles->color = block;
}

trispawn_status trispawn_alloc_particles(trispawn_context *context, trispawn_particles *particles,
                                         trispawn_buffer **buffer) {
    trispawn_particles own;
    if (buffer)
        *buffer = NULL;
    TS_TRY(ts_enter(context));
    TS_TRY(read_shape(context, &own, particles));
    TS_TRY(trispawn_alloc(context, own.memory, block_bytes(&own), buffer));
    lay_out(&own, trispawn_buffer_data(*buffer), true);
    ts_write_struct(particles, &own);
    return TRISPAWN_OK;
}

trispawn_status ts_stage_particles(trispawn_context *context, ts_slot slot, trispawn_memory memory,
                                   uint64_t count, bool all, trispawn_particles *particles) {
    uint8_t *block;
    particles->memory = memory;
    particles->count = count;
    particles->color_pitch = 3;
    TS_TRY(ts_reserve(context, slot, (ts_space)memory, block_bytes(particles), &block));
    lay_out(particles, block, all);
    return TRISPAWN_OK;
}

trispawn_particles ts_slice_particles(const trispawn_particles *particles, uint64_t first,
                                      uint64_t count) {
    trispawn_particles slice = *particles;
    float **floats[] = FLOATS_OF(&slice);
    for (int i = 0; i < FLOAT_ARRAYS; i++)
        if (*floats[i])
            *floats[i] += first;
    if (slice.color)
        slice.color += first * slice.color_pitch;
    slice.count = count;
    return slice;
}

trispawn_status ts_copy_particles(trispawn_context *context, const trispawn_particles *to,
                                  const trispawn_particles *from) {
    bool on_gpu = to->memory == TRISPAWN_MEMORY_DEVICE || from->memory == TRISPAWN_MEMORY_DEVICE;
    float *const *targets[] = FLOATS_OF(to), *const * sources[] = FLOATS_OF(from);
    size_t bytes = from->count * sizeof(float);
    for (int i = 0; i < FLOAT_ARRAYS; i++)
        if (*targets[i])
            TS_TRY(ts_copy_rows(context, on_gpu, *targets[i], bytes, *sources[i], bytes, bytes, 1));
    return ts_copy_rows(context, on_gpu, to->color, to->color_pitch, from->color, from->color_pitch,
                        3, to->color ? from->count : 0);
}

trispawn_status trispawn_copy_particles(trispawn_context *context, const trispawn_particles *to,
                                        const trispawn_particles *from) {
    trispawn_particles target, source;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_particles(context, &target, to));
    TS_TRY(ts_read_particles(context, &source, from));
    if (target.count < source.count)
        return ts_invalid(context, "cannot copy %" PRIu64 " particles into arrays of %" PRIu64,
                          source.count, target.count);
    float **targets[] = FLOATS_OF(&target), **sources[] = FLOATS_OF(&source);
    const char *missing = target.color && !source.color ? "particles.color" : NULL;
    for (int i = 0; i < FLOAT_ARRAYS; i++)
        if (*targets[i] && !*sources[i])
            missing = NAMES[i];
    if (missing)
        return ts_invalid(context, "cannot copy %s: the source has no such array", missing);
    TS_TRY(ts_copy_particles(context, &target, &source));
    return ts_finish_copy(context, target.memory, source.memory);
}
