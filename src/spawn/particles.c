/* Arrays of particles: checking, allocating, slicing and copying them. */
#include "spawn/particles.h"

#include <inttypes.h>

#include "core/request.h"

TS_DEFINE_INIT(trispawn_particles, particles, TRISPAWN_PARTICLES_INIT)

enum { ARRAY_ALIGNMENT = 256 };

#define ROW(name, absent)                                                                          \
    {#name, offsetof(trispawn_particles, name), absent, !(TS_HAS(name) & TS_MOTION_ATTRIBUTES)},
static const trispawn_attribute ATTRIBUTES[] = {TS_ATTRIBUTES(ROW)};

#define FIELD(name, absent) "particles." #name,
static const char *const FIELDS[] = {TS_ATTRIBUTES(FIELD) "particles.color"};

const trispawn_attribute *trispawn_attribute_at(size_t index) {
    return index < TS_ATTRIBUTE_COUNT ? &ATTRIBUTES[index] : NULL;
}

static float **array_of(const trispawn_particles *particles, int attribute) {
    return trispawn_array_of(particles, &ATTRIBUTES[attribute]);
}

static trispawn_status read_layout(trispawn_context *context, trispawn_particles *particles,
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
    TS_TRY(read_layout(context, particles, given));
    for (int i = 0; i < TS_ATTRIBUTE_COUNT; i++)
        TS_TRY(ts_check_pointer(context, *array_of(particles, i), sizeof(float), particles->memory,
                                FIELDS[i]));
    return ts_check_pointer(context, particles->color, 1, particles->memory, "particles.color");
}

static size_t array_bytes(uint64_t count, size_t pitch) {
    return TS_ROUND_UP(count * pitch, ARRAY_ALIGNMENT);
}

size_t ts_particle_bytes(ts_attribute_set attributes, uint64_t count) {
    return (size_t)__builtin_popcount(attributes & ~TS_HAS_COLOR) *
               array_bytes(count, sizeof(float)) +
           (attributes & TS_HAS_COLOR ? array_bytes(count, 3) : 0);
}

trispawn_particles ts_particles_in(void *block, trispawn_memory memory, ts_attribute_set attributes,
                                   uint64_t count) {
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    uint8_t *next = block;
    particles.memory = memory;
    particles.count = count;
    for (int i = 0; i < TS_ATTRIBUTE_COUNT; i++)
        if (attributes >> i & 1) {
            *array_of(&particles, i) = (float *)next;
            next += array_bytes(count, sizeof(float));
        }
    particles.color = attributes & TS_HAS_COLOR ? next : NULL;
    return particles;
}

trispawn_status ts_alloc_particles(trispawn_context *context, ts_attribute_set attributes,
                                   trispawn_particles *particles, trispawn_buffer **buffer) {
    trispawn_particles own;
    TS_TRY(read_layout(context, &own, particles));
    uint64_t arrays = (uint64_t)__builtin_popcount(attributes & ~TS_HAS_COLOR);
    uint64_t bytes = arrays * array_bytes(own.count, sizeof(float)) + own.count * own.color_pitch;
    TS_TRY(trispawn_alloc(context, own.memory, (size_t)TS_MIN(bytes, SIZE_MAX), buffer));
    trispawn_particles made =
        ts_particles_in(trispawn_buffer_data(*buffer), own.memory, attributes, own.count);
    made.color_pitch = own.color_pitch;
    *particles = made;
    return TRISPAWN_OK;
}

trispawn_status trispawn_alloc_particles(trispawn_context *context, trispawn_particles *particles,
                                         trispawn_buffer **buffer) {
    if (buffer)
        *buffer = NULL;
    TS_TRY(ts_enter(context));
    return ts_alloc_particles(context, TS_BASIC_ATTRIBUTES, particles, buffer);
}

trispawn_particles ts_only(const trispawn_particles *particles, ts_attribute_set attributes) {
    trispawn_particles kept = *particles;
    for (int i = 0; i < TS_ATTRIBUTE_COUNT; i++)
        if (!(attributes >> i & 1))
            *array_of(&kept, i) = NULL;
    kept.color = attributes & TS_HAS_COLOR ? kept.color : NULL;
    return kept;
}

void ts_take_arrays(trispawn_particles *particles, const trispawn_particles *others) {
    for (int i = 0; i < TS_ATTRIBUTE_COUNT; i++)
        if (*array_of(others, i))
            *array_of(particles, i) = *array_of(others, i);
    if (others->color) {
        particles->color = others->color;
        particles->color_pitch = others->color_pitch;
    }
}

trispawn_particles ts_slice_particles(const trispawn_particles *particles, uint64_t first,
                                      uint64_t count) {
    trispawn_particles slice = *particles;
    for (int i = 0; i < TS_ATTRIBUTE_COUNT; i++)
        if (*array_of(&slice, i))
            *array_of(&slice, i) += first;
    if (slice.color)
        slice.color += first * slice.color_pitch;
    slice.count = count;
    return slice;
}

trispawn_status ts_copy_particles(trispawn_context *context, const trispawn_particles *to,
                                  const trispawn_particles *from) {
    bool on_gpu = to->memory == TRISPAWN_MEMORY_DEVICE || from->memory == TRISPAWN_MEMORY_DEVICE;
    size_t bytes = from->count * sizeof(float);
    for (int i = 0; i < TS_ATTRIBUTE_COUNT; i++)
        if (*array_of(to, i) && *array_of(to, i) != *array_of(from, i))
            TS_TRY(ts_copy_rows(context, on_gpu, *array_of(to, i), bytes, *array_of(from, i), bytes,
                                bytes, 1));
    return ts_copy_rows(context, on_gpu, to->color, to->color_pitch, from->color, from->color_pitch,
                        3, to->color && to->color != from->color ? from->count : 0);
}

trispawn_status ts_check_copy(trispawn_context *context, const trispawn_particles *to,
                              const trispawn_particles *from) {
    if (to->count < from->count)
        return ts_invalid(context, "cannot copy %" PRIu64 " particles into arrays of %" PRIu64,
                          from->count, to->count);
    ts_attribute_set missing = ts_attributes_in(to) & ~ts_attributes_in(from);
    if (missing)
        return ts_invalid(context, "cannot copy %s: the source has no such array",
                          FIELDS[__builtin_ctz(missing)]);
    return TRISPAWN_OK;
}

trispawn_status trispawn_copy_particles(trispawn_context *context, const trispawn_particles *to,
                                        const trispawn_particles *from) {
    trispawn_particles target, source;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_particles(context, &target, to));
    TS_TRY(ts_read_particles(context, &source, from));
    TS_TRY(ts_check_copy(context, &target, &source));
    TS_TRY(ts_copy_particles(context, &target, &source));
    return ts_finish_copy(context, target.memory, source.memory);
}
