#include "moving.h"

#include <stdlib.h>
#include <string.h>

static bool one_in(uint64_t *random, uint32_t cases) {
    return random_below(random, cases) == 0;
}

static float between(uint64_t *random, double lo, double hi) {
    return (float)random_between(random, lo, hi);
}

static trispawn_distribution random_distribution(uint64_t *random, float lo, float hi) {
    const trispawn_distribution kinds[] = {
        trispawn_uniform(lo, hi),
        trispawn_uniform(lo, hi),
        trispawn_uniform(hi, hi),
        {TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL, {(lo + hi) / 2, (hi - lo) / 3, lo, hi}}};
    return kinds[random_below(random, sizeof kinds / sizeof *kinds)];
}

static trispawn_curve random_curve(uint64_t *random) {
    trispawn_curve curve = {0};
    curve.count = one_in(random, 8) ? TRISPAWN_MAX_CURVE_POINTS : random_below(random, 4);
    for (uint32_t i = 0; i < curve.count; i++)
        curve.points[i] = between(random, 0, 1.5);
    return curve;
}

static void choose_look(uint64_t *random, trispawn_spawn_desc *scene, bool lives) {
    static const uint32_t stops[] = {0x102040, 0xF08020, 0xFFFFFF};
    float width = (float)scene->width, height = (float)scene->height;
    const trispawn_emitter emitters[] = {
        {TRISPAWN_EMITTER_NONE, {0}, NULL},
        {TRISPAWN_EMITTER_DISC, {width / 2, height / 3, 0}, NULL},
        {TRISPAWN_EMITTER_RING, {width / 3, height / 2, 2, height / 2}, NULL},
        {TRISPAWN_EMITTER_LINE, {0, 0, width, height}, NULL},
        {TRISPAWN_EMITTER_GRID, {7, 5, 0.5f}, NULL}};
    scene->emitter = emitters[random_below(random, sizeof emitters / sizeof *emitters)];
    scene->radius = random_distribution(random, 0.5f, between(random, 1, 9));
    scene->opacity = random_distribution(random, 0, between(random, 0.1, 1.5));
    scene->coloring.kind = (trispawn_coloring_kind)random_below(random, 3);
    if (scene->coloring.kind != TRISPAWN_COLORING_CHANNELS) {
        scene->coloring.along = (trispawn_along)random_below(random, TRISPAWN_ALONG_AGE);
        if (lives && one_in(random, 2))
            scene->coloring.along = TRISPAWN_ALONG_AGE;
        scene->coloring.stop_count = 3;
        scene->coloring.stops = stops;
    }
}

static void choose_forces(uint64_t *random, trispawn_spawn_desc *scene) {
    static const float drags[] = {0, 0, 1e-7f, 0.01f, 0.2f, 1};
    if (!one_in(random, 4))
        scene->speed = random_distribution(random, 0, 2);
    if (one_in(random, 2))
        scene->direction = random_distribution(random, -120, -60);
    scene->outward = one_in(random, 3);
    for (int axis = 0; axis < 2; axis++)
        scene->gravity[axis] = one_in(random, 2) ? between(random, -0.1, 0.1) : 0;
    scene->drag = drags[random_below(random, sizeof drags / sizeof *drags)];
}

void choose_flow(uint64_t *random, trispawn_spawn_desc *scene) {
    bool lives = scene->life.kind != TRISPAWN_DISTRIBUTION_NONE, free = lives || !scene->loop;
    if (free && one_in(random, 3))
        scene->turbulence = (trispawn_turbulence){between(random, 0.1, 2), between(random, 5, 60),
                                                  one_in(random, 2) ? 0 : between(random, 9, 90)};
    scene->orbit = one_in(random, 3) ? between(random, -3, 3) : 0;
    scene->orbit_falloff = free && one_in(random, 2) ? between(random, 1, 80) : 0;
    if (lives && one_in(random, 2)) {
        scene->path_over_life = random_curve(random);
        scene->path_over_life.count = scene->path_over_life.count % 27;
    }
}

void choose_shapes(uint64_t *random, trispawn_spawn_desc *scene) {
    static const trispawn_shape shapes[] = {
        {TRISPAWN_DISC, 0},        {TRISPAWN_DISC, 0}, {TRISPAWN_BOX, 0}, {3, 0},    {4, 0}, {7, 0},
        {TRISPAWN_MAX_CORNERS, 0}, {3, 0.1f},          {5, 0.4f},         {19, 0.8f}};
    scene->mesh = (trispawn_mesh){0, 0, 0};
    scene->shape_count = one_in(random, 8) ? TRISPAWN_MAX_SHAPES : 1 + random_below(random, 3);
    for (uint32_t i = 0; i < scene->shape_count; i++)
        scene->shapes[i] = shapes[random_below(random, sizeof shapes / sizeof *shapes)];
}

void choose_mesh(uint64_t *random, trispawn_spawn_desc *scene) {
    scene->mesh = (trispawn_mesh){4 + random_below(random, 20), 4 + random_below(random, 12),
                                  between(random, 0, 1)};
    scene->count = (uint64_t)2 * scene->mesh.columns * scene->mesh.rows;
    scene->shape_count = 0;
    scene->placement = TRISPAWN_PLACEMENT_RANDOM;
    scene->irregular = scene->streak = 0;
    scene->stretch = trispawn_uniform(1, 1);
    scene->burst = 1;
    scene->emitter.kind = TRISPAWN_EMITTER_NONE;
    if (!one_in(random, 4))
        scene->angle = scene->velocity = trispawn_uniform(0, 0);
}

void keep_to_triangles(trispawn_spawn_desc *scene) {
    scene->shape_count = 0;
}

static void choose_form(uint64_t *random, trispawn_spawn_desc *scene) {
    if (one_in(random, 3))
        scene->stretch = random_distribution(random, 0.05f, 2);
    scene->irregular = one_in(random, 4) ? between(random, 0, 1) : 0;
    scene->placement = one_in(random, 4) ? TRISPAWN_PLACEMENT_EVEN : TRISPAWN_PLACEMENT_RANDOM;
    if (one_in(random, 3))
        choose_shapes(random, scene);
    else if (one_in(random, 6))
        choose_mesh(random, scene);
}

trispawn_spawn_desc random_scene(uint64_t *random, uint32_t width, uint32_t height, uint32_t loop) {
    static const uint32_t bursts[] = {1, 1, 1, 2, 3, 4, 50, 100000};
    static const uint64_t firsts[] = {0, 0, 5, 0xFFFFFF00};
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    bool lives = !one_in(random, 3);
    scene.width = width;
    scene.height = height;
    scene.loop = loop;
    scene.count = 1 + random_below(random, one_in(random, 4) ? 9 : 1500);
    scene.first = firsts[random_below(random, sizeof firsts / sizeof *firsts)];
    scene.seed = next_random(random);
    scene.generator = one_in(random, 4) ? TRISPAWN_GENERATOR_XORWOW : TRISPAWN_GENERATOR_PHILOX;
    scene.layer = one_in(random, 2) ? "sparks" : NULL;
    scene.burst = bursts[random_below(random, sizeof bursts / sizeof *bursts)];
    choose_look(random, &scene, lives);
    if (lives || !loop)
        choose_forces(random, &scene);
    if (one_in(random, 2))
        scene.birth = random_distribution(random, -10, 10);
    if (lives) {
        scene.life = random_distribution(random, 1, loop ? (float)loop : 40);
        scene.radius_over_life = random_curve(random);
        scene.opacity_over_life = random_curve(random);
    }
    if (one_in(random, 3)) {
        scene.sway = between(random, -5, 5);
        scene.sway_period = between(random, 5, 50);
    }
    scene.streak = one_in(random, 3) ? between(random, 0, 3) : 0;
    choose_form(random, &scene);
    return scene;
}

block new_block(trispawn_context *context, trispawn_memory memory, size_t bytes) {
    block made = {context, memory, bytes, NULL, NULL};
    assert_ok(context, trispawn_alloc(context, memory, bytes, &made.buffer));
    made.data = trispawn_buffer_data(made.buffer);
    uint8_t *pattern = malloc(bytes);
    assert_non_null(pattern);
    memset(pattern, 0x5A, bytes);
    assert_ok(context,
              trispawn_copy(context, made.data, memory, pattern, TRISPAWN_MEMORY_HOST, bytes));
    free(pattern);
    return made;
}

static uint8_t *take_bytes(block from) {
    uint8_t *bytes = malloc(from.bytes);
    assert_non_null(bytes);
    assert_ok(from.context, trispawn_wait(from.context));
    assert_ok(from.context, trispawn_copy(from.context, bytes, TRISPAWN_MEMORY_HOST, from.data,
                                          from.memory, from.bytes));
    trispawn_buffer_destroy(from.buffer);
    return bytes;
}

void assert_blocks_equal(block wanted, block found, int round) {
    assert_int_equal(wanted.bytes, found.bytes);
    uint8_t *a = take_bytes(wanted), *b = take_bytes(found);
    for (size_t i = 0; i < wanted.bytes; i++)
        if (a[i] != b[i])
            fail_msg("round %d: byte %zu of %zu is %d, not %d", round, i, found.bytes, b[i], a[i]);
    free(a);
    free(b);
}

block new_arrays(trispawn_context *context, trispawn_memory memory,
                 const trispawn_spawn_desc *scene, size_t skew, size_t color_pitch,
                 trispawn_particles *particles) {
    size_t attributes = 0, floats = (scene->count + skew) / 16 * 16 + 32;
    while (trispawn_attribute_at(attributes))
        attributes++;
    block made = new_block(context, memory, (attributes * sizeof(float) + color_pitch) * floats);
    *particles = (trispawn_particles)TRISPAWN_PARTICLES_INIT;
    particles->count = scene->count;
    particles->memory = memory;
    particles->color = made.data + attributes * sizeof(float) * floats + skew;
    particles->color_pitch = color_pitch;
    for (size_t i = 0; i < attributes; i++)
        if (trispawn_scene_has(scene, trispawn_attribute_at(i)))
            *trispawn_array_of(particles, trispawn_attribute_at(i)) =
                (float *)(void *)made.data + i * floats + skew;
    return made;
}
