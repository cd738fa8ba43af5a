/* Each way of painting figures gives the bits of one portable thread, on every back end. */
#include "support/figures.h"
#include "support/moving.h"

enum { MOST_LAYERS = 4, SPRITES = 3 };

typedef enum look { PLAIN, OUTLINED, MESH, SHARP, IDS, SOFT, SPRITE, DRESSED_CIMG, MIXED } look;

typedef struct picture {
    trispawn_draw_desc desc, looks[MOST_LAYERS];
    trispawn_spawn_desc scenes[MOST_LAYERS];
    uint32_t count;
    uint32_t spawned; /* a bit for each layer that is drawn from arrays */
    trispawn_frame frame;
} picture;

static void dress_layer(uint64_t *random, look kind, trispawn_picture *const *sprites,
                        trispawn_spawn_desc *scene, trispawn_draw_desc *own) {
    bool cimg = kind == DRESSED_CIMG, any = kind >= SHARP && !cimg;
    if (cimg)
        keep_to_triangles(scene);
    else if (kind == MESH && random_below(random, 2))
        choose_mesh(random, scene);
    else if (kind != MIXED || random_below(random, 3))
        choose_shapes(random, scene);
    if (kind == OUTLINED || (kind != PLAIN && random_below(random, 3) < 1U + cimg))
        own->outline_width = cimg ? 1 : (float)random_between(random, 0.1, 4);
    own->outline_color = random_below(random, 2) * 0x7FC040;
    own->blend = kind == MESH ? TRISPAWN_BLEND_MESH
                 : cimg       ? TRISPAWN_BLEND_OVER
                              : (trispawn_blend)random_below(random, 2 + any);
    own->fill = kind == SOFT     ? TRISPAWN_FILL_SOFT
                : kind == SPRITE ? TRISPAWN_FILL_IMAGE
                : cimg           ? (trispawn_fill_kind)(2 * random_below(random, 2))
                : any            ? (trispawn_fill_kind)random_below(random, 3)
                                 : TRISPAWN_FILL_FLAT;
    own->fill_every = random_below(random, 3) ? 1 : 2 + random_below(random, 9);
    own->fill_picture = sprites[random_below(random, SPRITES)];
}

static picture random_picture(uint64_t *random, look kind, trispawn_picture *const *sprites) {
    picture p = {.desc = TRISPAWN_DRAW_DESC_INIT, .frame = TRISPAWN_FRAME_INIT};
    p.desc.rule = kind == DRESSED_CIMG
                      ? (trispawn_rule)(TRISPAWN_RULE_CIMG + random_below(random, 2))
                  : kind == SHARP ? TRISPAWN_RULE_SHARP
                  : kind == IDS   ? TRISPAWN_RULE_IDS
                                  : TRISPAWN_RULE_SMOOTH;
    p.desc.background = (trispawn_background)random_below(random, 4);
    p.desc.wrap = kind != DRESSED_CIMG && random_below(random, 4) == 0;
    p.desc.time = (float)random_below(random, 64) / 4;
    p.desc.scale = random_below(random, 3) ? 1 : (float)random_between(random, 0.5, 1.5);
    p.frame.width = 60 + random_below(random, 140);
    p.frame.height = 60 + random_below(random, 60);
    p.frame.channels =
        p.desc.background == TRISPAWN_BACKGROUND_TRANSPARENT ? 4 : 3 + random_below(random, 2);
    p.frame.layout = (trispawn_layout)random_below(random, 2);
    p.frame.count = random_below(random, 5) ? 1 : 3;
    p.count = kind == MIXED ? MOST_LAYERS : 1 + random_below(random, 2);
    for (uint32_t i = 0; i < p.count; i++) {
        trispawn_spawn_desc *scene = &p.scenes[i];
        *scene = random_scene(random, p.frame.width, p.frame.height, 0);
        scene->wrap = p.desc.wrap;
        scene->mesh = (trispawn_mesh){0, 0, 0};
        if (random_below(random, 3) == 0) { /* a few large ones, which cross many tiles */
            scene->count = 1 + scene->count % 40;
            scene->radius = trispawn_uniform(5, p.desc.wrap               ? 30
                                                : random_below(random, 4) ? 90
                                                                          : 50000);
            scene->streak = 0;
        }
        p.looks[i] = p.desc;
        dress_layer(random, kind, sprites, scene, &p.looks[i]);
    }
    return p;
}

static block draw(trispawn_context *context, trispawn_memory memory, picture p) {
    trispawn_layer layers[MOST_LAYERS];
    trispawn_particles particles[MOST_LAYERS];
    trispawn_buffer *buffers[MOST_LAYERS] = {NULL};
    block pixels = new_block(
        context, memory, (size_t)p.frame.width * p.frame.height * p.frame.channels * p.frame.count);
    p.frame.pixels = pixels.data;
    p.frame.memory = memory;
    for (uint32_t i = 0; i < p.count; i++) {
        const trispawn_spawn_desc *scene = &p.scenes[i];
        layers[i] = (trispawn_layer){sizeof *layers, scene, NULL, NULL, &p.looks[i]};
        if (!(p.spawned >> i & 1))
            continue;
        buffers[i] = new_arrays(context, memory, scene, 0, 3, &particles[i]).buffer;
        assert_ok(context, trispawn_spawn(context, scene, &particles[i]));
        assert_ok(context,
                  trispawn_move(context, scene, p.desc.time, &particles[i], &particles[i]));
        particles[i].velocity = NULL;
        layers[i].scene = NULL;
        layers[i].particles = &particles[i];
    }
    assert_ok(context, trispawn_draw_layers(context, &p.desc, layers, p.count, &p.frame));
    for (uint32_t i = 0; i < p.count; i++)
        trispawn_buffer_destroy(buffers[i]);
    return pixels;
}

/* The CPU's rounds go by turns to each instruction set, with several threads. */
static void compare(void **state, look kind) {
    trispawn_context *context = context_for(state), *plain = cpu_context(1, TRISPAWN_SIMD_PORTABLE);
    trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
    trispawn_context *others[] = {context, cpu_context(5, TRISPAWN_SIMD_PORTABLE), NULL};
    desc.device = TRISPAWN_DEVICE_CPU;
    desc.threads = 3;
    desc.simd = TRISPAWN_SIMD_AVX2;
    bool has_avx2 = trispawn_context_create(&desc, &others[2]) == TRISPAWN_OK;
    uint64_t random = 1 + kind;
    trispawn_picture *sprites[SPRITES] = {noise_picture(plain, &random, 1, 1),
                                          noise_picture(plain, &random, 7, 12),
                                          noise_picture(plain, &random, 150, 97)};
    for (int round = 0; round < rounds_of(60); round++) {
        picture p = random_picture(&random, kind, sprites);
        block wanted = draw(plain, TRISPAWN_MEMORY_HOST, p);
        p.spawned = p.frame.count == 1 && round % 2 ? next_random(&random) | 1 : 0;
        trispawn_memory memory = round % 7 == 6 ? TRISPAWN_MEMORY_HOST : memory_for(state);
        assert_blocks_equal(wanted, draw(others[*state ? 0 : round % (2 + has_avx2)], memory, p),
                            round);
    }
    for (int i = 0; i < SPRITES; i++)
        trispawn_picture_destroy(sprites[i]);
    for (int i = 0; i < 3; i++)
        trispawn_context_destroy(others[i]);
    trispawn_context_destroy(plain);
}

static void plain_figures_are_the_same(void **state) {
    compare(state, PLAIN);
}

static void outlined_figures_are_the_same(void **state) {
    compare(state, OUTLINED);
}

static void meshes_are_the_same(void **state) {
    compare(state, MESH);
}

static void sharp_figures_are_the_same(void **state) {
    compare(state, SHARP);
}

static void ids_are_the_same(void **state) {
    compare(state, IDS);
}

static void soft_figures_are_the_same(void **state) {
    compare(state, SOFT);
}

static void sprites_are_the_same(void **state) {
    compare(state, SPRITE);
}

static void cimgs_lines_and_textures_are_the_same(void **state) {
    compare(state, DRESSED_CIMG);
}

static void mixed_layers_are_the_same(void **state) {
    compare(state, MIXED);
}

/* One crowd finishes its pixels early, and the other takes several passes. */
static void crowds_are_the_same(void **state) {
    skip_if_small();
    trispawn_context *context = context_for(state), *cpu = cpu_context(1, TRISPAWN_SIMD_AUTO);
    for (int round = 0; round < 2; round++) {
        picture p = {
            TRISPAWN_DRAW_DESC_INIT, {TRISPAWN_DRAW_DESC_INIT}, {TRISPAWN_SPAWN_DESC_INIT}, 1, 0,
            TRISPAWN_FRAME_INIT};
        trispawn_spawn_desc *scene = p.scenes;
        p.frame.width = scene->width;
        p.frame.height = scene->height;
        scene->count = 400000;
        scene->radius = round ? trispawn_uniform(0.1f, 1.5f) : scene->radius;
        scene->opacity = trispawn_uniform(0, round ? 0.3f : 1.5f);
        scene->shape_count = 3;
        scene->shapes[1] = (trispawn_shape){5, 0.4f};
        scene->shapes[2].sides = 4;
        block wanted = draw(cpu, TRISPAWN_MEMORY_HOST, p);
        p.spawned = 1;
        assert_blocks_equal(wanted, draw(context, memory_for(state), p), round);
    }
    trispawn_context_destroy(context);
    trispawn_context_destroy(cpu);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(plain_figures_are_the_same),
        test_on_both(outlined_figures_are_the_same),
        test_on_both(meshes_are_the_same),
        test_on_both(sharp_figures_are_the_same),
        test_on_both(ids_are_the_same),
        test_on_both(soft_figures_are_the_same),
        test_on_both(sprites_are_the_same),
        test_on_both(cimgs_lines_and_textures_are_the_same),
        test_on_both(mixed_layers_are_the_same),
        test_on_both(crowds_are_the_same),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
