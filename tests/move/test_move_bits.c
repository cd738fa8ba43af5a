/* Spawning, moving and vertices give the bits of one portable thread, on every back end. */
#include "support/canvas.h"
#include "support/moving.h"

enum { ROUNDS = 300, WIDTH = 320, HEIGHT = 200 };

/* It takes the same random choices on each back end, and gives all the memory that it wrote. */
typedef block work_fn(trispawn_context *context, trispawn_memory memory, uint64_t *random);

static void compare(void **state, work_fn *work) {
    trispawn_context *context = context_for(state), *plain = cpu_context(1, TRISPAWN_SIMD_PORTABLE),
                     *other = cpu_context(5, TRISPAWN_SIMD_AUTO);
    for (int round = 0; round < rounds_of(ROUNDS); round++) {
        uint64_t seed = 0x9E3779B97F4A7C15U * (uint64_t)(round + 1), same = seed;
        block wanted = work(plain, TRISPAWN_MEMORY_HOST, &seed);
        /* A GPU works on host arrays too, through copies. */
        trispawn_memory memory = round % 4 ? memory_for(state) : TRISPAWN_MEMORY_HOST;
        assert_blocks_equal(wanted, work(*state || round % 2 ? context : other, memory, &same),
                            round);
    }
    trispawn_context_destroy(context);
    trispawn_context_destroy(plain);
    trispawn_context_destroy(other);
}

static trispawn_spawn_desc any_scene(uint64_t *random) {
    uint32_t loop = random_below(random, 2) * 30;
    trispawn_spawn_desc scene = random_scene(random, WIDTH, HEIGHT, loop);
    choose_flow(random, &scene);
    scene.wrap = random_below(random, 3) == 0;
    if (random_below(random, 30) == 0) /* enough for several threads */
        scene.count += 150000;
    return scene;
}

/* Half are aligned and packed, as the GPU's fastest kernel wants them. */
static block any_arrays(trispawn_context *context, trispawn_memory memory, uint64_t *random,
                        const trispawn_spawn_desc *scene, trispawn_particles *particles) {
    bool awkward = random_below(random, 2);
    size_t skew = awkward ? random_below(random, 4) : 0;
    size_t pitch = awkward ? 3 + random_below(random, 3) : 3;
    return new_arrays(context, memory, scene, skew, pitch, particles);
}

static block spawn(trispawn_context *context, trispawn_memory memory, uint64_t *random) {
    trispawn_spawn_desc scene = any_scene(random);
    trispawn_particles particles;
    block arrays = any_arrays(context, memory, random, &scene, &particles);
    for (size_t i = 1, sparse = random_below(random, 3) == 0; trispawn_attribute_at(i); i++)
        if (sparse && random_below(random, 2))
            *trispawn_array_of(&particles, trispawn_attribute_at(i)) = NULL;
    assert_ok(context, trispawn_spawn(context, &scene, &particles));
    return arrays;
}

static block save_and_resume(trispawn_context *context, trispawn_memory memory, uint64_t *random) {
    trispawn_spawn_desc scene = any_scene(random);
    trispawn_particles particles;
    block arrays = any_arrays(context, memory, random, &scene, &particles);
    trispawn_states states = TRISPAWN_STATES_INIT;
    trispawn_buffer *buffer;
    states.generator = scene.generator;
    states.memory = memory;
    states.count = scene.count;
    assert_ok(context, trispawn_alloc_states(context, &states, &buffer));
    assert_ok(context, trispawn_spawn_saving(context, &scene, &particles, &states));
    if (random_below(random, 2))
        assert_ok(context, trispawn_spawn_resuming(context, &scene, &particles, &states));
    trispawn_buffer_destroy(buffer);
    return arrays;
}

static block move(trispawn_context *context, trispawn_memory memory, uint64_t *random) {
    static const double reaches[] = {20, 20, 20, 1e4, 1e14};
    trispawn_spawn_desc scene = any_scene(random);
    trispawn_particles from, to;
    block born = any_arrays(context, memory, random, &scene, &from);
    block moved = any_arrays(context, memory, random, &scene, &to);
    double reach = reaches[random_below(random, sizeof reaches / sizeof *reaches)];
    double time = random_between(random, -reach / 4, reach);
    bool in_place = random_below(random, 2);
    assert_ok(context, trispawn_spawn(context, &scene, &from));
    assert_ok(context, trispawn_move(context, &scene, time, &from, in_place ? &from : &to));
    trispawn_buffer_destroy(in_place ? moved.buffer : born.buffer);
    return in_place ? born : moved;
}

static block give_vertices(trispawn_context *context, trispawn_memory memory, uint64_t *random) {
    trispawn_spawn_desc scene = any_scene(random);
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    trispawn_particles particles;
    keep_to_triangles(&scene);
    block arrays = any_arrays(context, memory, random, &scene, &particles);
    block vertices = new_block(context, memory, (3 * scene.count + 1) * sizeof(trispawn_vertex));
    desc.scale = (float)random_between(random, 0.5, 2);
    desc.time = (float)random_between(random, -9, 9);
    assert_ok(context, trispawn_spawn(context, &scene, &particles));
    assert_ok(context, trispawn_move(context, &scene, 6.5, &particles, &particles));
    assert_ok(context, trispawn_vertices(context, &desc, &particles, (void *)vertices.data));
    trispawn_buffer_destroy(arrays.buffer);
    return vertices;
}

static void spawning_is_the_same(void **state) {
    compare(state, spawn);
}

static void saved_and_resumed_spawning_is_the_same(void **state) {
    compare(state, save_and_resume);
}

static void moving_is_the_same(void **state) {
    compare(state, move);
}

static void vertices_are_the_same(void **state) {
    compare(state, give_vertices);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(spawning_is_the_same),
        test_on_both(saved_and_resumed_spawning_is_the_same),
        test_on_both(moving_is_the_same),
        test_on_both(vertices_are_the_same),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
