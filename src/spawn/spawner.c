/* From a spawn request to a spawner. */
#include "spawn/spawner.h"

#include <inttypes.h>

#include "random/generators.h"
#include "random/xorwow.h"
#include "spawn/motion.h"
#include "spawn/particles.h"
#include "spawn/parts.h"
#include "spawn/shapes.h"

TS_DEFINE_INIT(trispawn_spawn_desc, desc, TRISPAWN_SPAWN_DESC_INIT)

static trispawn_distribution within_frame(trispawn_distribution distribution, uint32_t extent) {
    return distribution.kind == TRISPAWN_DISTRIBUTION_FRAME ? trispawn_uniform(0, (float)extent)
                                                            : distribution;
}

static trispawn_status check_generator(trispawn_context *context, trispawn_generator generator) {
    TS_TRY(ts_check_generator(context, generator, 0, 0));
    if (ts_generator_of(generator)->spawns)
        return TRISPAWN_OK;
    return ts_invalid(
        context, "generator is %s, which cannot give each particle a stream: use philox or xorwow",
        ts_generator_of(generator)->name);
}

/* The name's FNV-1a hash is mixed in as a scene's number is. */
uint64_t ts_seed_of_layer(uint64_t seed, const char *name) {
    if (!name || !*name)
        return seed;
    uint64_t hash = 0xCBF29CE484222325;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001B3;
    return trispawn_scene_seed(seed, hash);
}

trispawn_status ts_read_spawn_desc(trispawn_context *context, trispawn_spawn_desc *desc,
                                   const trispawn_spawn_desc *given) {
    *desc = (trispawn_spawn_desc)TRISPAWN_SPAWN_DESC_INIT;
    TS_TRY(ts_read_struct(context, desc, given, "spawn_desc"));
    TS_TRY(check_generator(context, desc->generator));
    if (desc->count > TRISPAWN_FILL_SUBSEQUENCE - desc->first)
        return ts_invalid(context,
                          "first is %" PRIu64 " and count is %" PRIu64
                          ", but the last index is 2^64 - 2",
                          desc->first, desc->count);
    if (desc->width - 1 >= TRISPAWN_MAX_SIDE || desc->height - 1 >= TRISPAWN_MAX_SIDE)
        return ts_invalid(context, "the scene's size is %ux%u, but a side must be 1 to %d px",
                          desc->width, desc->height, TRISPAWN_MAX_SIDE);
    static const char *const names[] = {"x", "y", "radius", "angle", "velocity", "opacity"};
    const trispawn_distribution attributes[] = {within_frame(desc->x, desc->width),
                                                within_frame(desc->y, desc->height),
                                                desc->radius,
                                                desc->angle,
                                                desc->velocity,
                                                desc->opacity};
    for (size_t i = 0; i < TS_COUNT_OF(names); i++)
        TS_TRY(ts_check_distribution(context, &attributes[i], names[i]));
    TS_TRY(ts_check_emitter(context, &desc->emitter));
    TS_TRY(ts_check_coloring(context, desc));
    TS_TRY(ts_check_motion(context, desc));
    TS_TRY(ts_check_shapes(context, desc));
    if ((unsigned)desc->scaling > TRISPAWN_SCALING_STRETCH)
        return ts_invalid(context, "scaling is %d, which is no trispawn_scaling",
                          (int)desc->scaling);
    if (desc->cutoff[0] > desc->cutoff[1])
        return ts_invalid(context, "cutoff is reversed: the lower end comes first");
    if (desc->mesh.columns) {
        desc->x.kind = desc->y.kind = TRISPAWN_DISTRIBUTION_FRAME;
        desc->radius = trispawn_uniform(ts_mesh_radius(desc), ts_mesh_radius(desc));
    }
    desc->seed = ts_seed_of_layer(desc->seed, desc->layer);
    desc->layer = NULL;
    return TRISPAWN_OK;
}

trispawn_status ts_read_scene_of_table(trispawn_context *context, trispawn_spawn_desc *desc,
                                       const trispawn_spawn_desc *given,
                                       const trispawn_particles *table) {
    trispawn_spawn_desc own = TRISPAWN_SPAWN_DESC_INIT;
    TS_TRY(ts_read_struct(context, &own, given, "spawn_desc"));
    bool lifeless = own.life.kind == TRISPAWN_DISTRIBUTION_NONE;
    if (lifeless && (table->life || table->count == 0))
        own.life = trispawn_uniform(1, 1);
    own.count = table->count;
    own.mesh = (trispawn_mesh){0};
    own.cutoff[0] = own.cutoff[1] = 0;
    TS_TRY(ts_read_spawn_desc(context, desc, &own));
    desc->life.kind = lifeless ? TRISPAWN_DISTRIBUTION_NONE : desc->life.kind;
    return TRISPAWN_OK;
}

ts_attribute_set ts_attributes_of(const trispawn_spawn_desc *desc) {
    return TS_BASIC_ATTRIBUTES | ts_motion_attributes(desc) | ts_shape_attributes(desc);
}

int trispawn_scene_has(const trispawn_spawn_desc *desc, const trispawn_attribute *attribute) {
    return ts_attributes_of(desc) >> (attribute - trispawn_attribute_at(0)) & 1;
}

ts_attribute_set ts_attributes_set_by(const trispawn_spawn_desc *desc) {
    const trispawn_coloring *colors = &desc->coloring;
    bool white = colors->kind == TRISPAWN_COLORING_PALETTE && colors->stop_count == 1 &&
                 colors->stops[0] == 0xFFFFFF;
    return (ts_attributes_of(desc) & ~TS_BASIC_ATTRIBUTES & ~TS_CORNER_ATTRIBUTES) |
           (ts_is_constant(&desc->radius, 0) ? 0 : TS_HAS(radius)) |
           (ts_is_constant(&desc->angle, 0) ? 0 : TS_HAS(angle)) |
           (ts_is_constant(&desc->velocity, 0) ? 0 : TS_HAS(velocity)) |
           (ts_is_constant(&desc->opacity, 1) ? 0 : TS_HAS(opacity)) | (white ? 0 : TS_HAS_COLOR);
}

uint64_t trispawn_scene_count(const trispawn_spawn_desc *desc) {
    unsigned words[4];
    trispawn_philox(trispawn_scene_seed(ts_seed_of_layer(desc->seed, desc->layer), desc->scene), 0,
                    trispawn_extra_block(TRISPAWN_EXTRA_SCENE), words);
    uint64_t cutoff = trispawn_cutoff_of(desc->cutoff[0], desc->cutoff[1], words);
    return TS_MIN(cutoff - TS_MIN(cutoff, desc->first), desc->count);
}

trispawn_status trispawn_alloc_for_scene(trispawn_context *context, const trispawn_spawn_desc *desc,
                                         trispawn_particles *particles, trispawn_buffer **buffer) {
    trispawn_spawn_desc own;
    if (buffer)
        *buffer = NULL;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_spawn_desc(context, &own, desc));
    return ts_alloc_particles(context, ts_attributes_of(&own), particles, buffer);
}

/* All but the colours and the tables. */
static void set_geometry(trispawn_spawner *spawner, const trispawn_spawn_desc *desc) {
    trispawn_distribution x = within_frame(desc->x, desc->width),
                          y = within_frame(desc->y, desc->height);
    *spawner = (trispawn_spawner){.seed = trispawn_scene_seed(desc->seed, desc->scene),
                                  .generator = desc->generator,
                                  .width = desc->width,
                                  .height = desc->height,
                                  .x = ts_sampler_of(&x),
                                  .y = ts_sampler_of(&y),
                                  .radius = ts_sampler_of(&desc->radius),
                                  .angle = ts_sampler_of(&desc->angle),
                                  .velocity = ts_sampler_of(&desc->velocity),
                                  .opacity = ts_sampler_of(&desc->opacity)};
    ts_set_emitter(spawner, &desc->emitter, desc->scaling);
}

static ts_interval interval_of(const trispawn_sampler *sampler) {
    return (ts_interval){sampler->least, sampler->most};
}

ts_spawn_bounds ts_bounds_of(const trispawn_spawn_desc *desc) {
    trispawn_spawner made;
    set_geometry(&made, desc);
    ts_spawn_bounds bounds = {interval_of(&made.x), interval_of(&made.y),
                              interval_of(&made.radius)};
    trispawn_sampler stretch = ts_sampler_of(&desc->stretch);
    float reach = desc->mesh.columns ? 2 : 1; /* of a corner, in radii */
    for (uint32_t i = 0; i < desc->shape_count; i++)
        reach = desc->shapes[i].sides == TRISPAWN_BOX ? 1.4142136f : reach;
    bounds.radius.hi *= reach * TS_MAX(TS_MAX(-stretch.least, stretch.most), 1);
    return bounds;
}

trispawn_status ts_make_spawner(trispawn_context *context, trispawn_memory memory, uint32_t layer,
                                const trispawn_spawn_desc *desc, trispawn_spawner *spawner) {
    set_geometry(spawner, desc);
    ts_set_motion(spawner, desc);
    ts_set_shapes(&spawner->extra, desc);
    spawner->extra.cutoff[0] = desc->cutoff[0];
    spawner->extra.cutoff[1] = desc->cutoff[1];
    TS_TRY(ts_generator_tables(context, desc->generator, memory, &spawner->jumps));
    if (spawner->jumps)
        spawner->jumps = ts_later_jumps(spawner->jumps, TS_XORWOW_SPACING);
    if (spawner->emitter == TRISPAWN_EMITTER_IMAGE)
        TS_TRY(ts_set_mask(context, memory, layer, spawner, &desc->emitter));
    return ts_set_coloring(context, memory, layer, spawner, desc);
}

/* Moves the spawner's tables from the context's host memory to a buffer of their own. */
static trispawn_status own_tables(trispawn_context *context, trispawn_memory memory,
                                  trispawn_spawner *spawner, trispawn_buffer **buffer) {
    const trispawn_pixel_table *mask = &spawner->shape.mask, *colors = &spawner->colors;
    const unsigned **tables[] = {&spawner->jumps, &spawner->shape.mask.words,
                                 &spawner->colors.words};
    const size_t counts[] = {
        spawner->jumps ? (size_t)(TS_XORWOW_TABLES - TS_XORWOW_SPACING) * TRISPAWN_JUMP_WORDS : 0,
        spawner->emitter == TRISPAWN_EMITTER_IMAGE ? ((size_t)mask->width + 1) * mask->height : 0,
        (size_t)colors->width * colors->height};
    TS_TRY(trispawn_alloc(context, memory, (counts[0] + counts[1] + counts[2]) * sizeof(uint32_t),
                          buffer));
    uint32_t *words = trispawn_buffer_data(*buffer);
    for (size_t i = 0; i < TS_COUNT_OF(tables); words += counts[i++]) {
        if (counts[i] == 0)
            continue;
        TS_TRY(trispawn_copy(context, words, memory, *tables[i], TRISPAWN_MEMORY_HOST,
                             counts[i] * sizeof *words));
        *tables[i] = words;
    }
    return TRISPAWN_OK;
}

trispawn_status trispawn_prepare_spawner(trispawn_context *context, const trispawn_spawn_desc *desc,
                                         trispawn_memory memory, trispawn_spawner *spawner,
                                         size_t size, trispawn_buffer **buffer) {
    trispawn_spawn_desc own;
    trispawn_spawner made;
    if (buffer)
        *buffer = NULL;
    TS_TRY(ts_enter(context));
    if (!spawner || !buffer)
        return ts_invalid(context, "%s is NULL", spawner ? "buffer" : "spawner");
    if (size != sizeof made)
        return ts_invalid(context, "size is %zu, but a spawner has %zu bytes", size, sizeof made);
    TS_TRY(ts_read_spawn_desc(context, &own, desc));
    if (own.mesh.columns)
        return ts_invalid(context, "a spawner holds no mesh: use trispawn_spawn for this scene");
    TS_TRY(ts_make_spawner(context, TRISPAWN_MEMORY_HOST, 0, &own, &made));
    trispawn_status status = own_tables(context, memory, &made, buffer);
    if (status == TRISPAWN_OK) {
        *spawner = made;
    } else {
        trispawn_buffer_destroy(*buffer);
        *buffer = NULL;
    }
    return status;
}
