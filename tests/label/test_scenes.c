/* Scenes that differ. A batch on either back end must hold what the CPU gives for each scene alone.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/canvas.h"

enum { WIDTH = 45, HEIGHT = 31, SCENES = 9, LEAST = 3, MOST = 37, FIRST_SCENE = 1000 };
enum { ALL = SCENES * MOST, BYTES = WIDTH * HEIGHT * 4 };

static const trispawn_memory HOST = TRISPAWN_MEMORY_HOST;

typedef struct rig {
    trispawn_context *context, *cpu;
    trispawn_memory memory;
    trispawn_picture *picture;
    trispawn_spawn_desc scene;
} rig;

static rig open_rig(void **state) {
    rig made = {context_for(state), cpu_context(1, TRISPAWN_SIMD_PORTABLE), memory_for(state), NULL,
                TRISPAWN_SPAWN_DESC_INIT};
    trispawn_frame noise = new_frame(80, 70, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    uint64_t random = 1;
    for (size_t i = 0; i < noise.row_pitch * noise.height; i++)
        noise.pixels[i] = (uint8_t)next_random(&random);
    assert_ok(made.cpu, trispawn_picture_create(made.cpu, &noise, &made.picture));
    free(noise.pixels);
    trispawn_spawn_desc *scene = &made.scene;
    scene->width = WIDTH;
    scene->height = HEIGHT;
    scene->seed = 5;
    scene->scene = FIRST_SCENE;
    scene->radius = trispawn_uniform(2, 7);
    scene->cutoff[0] = LEAST;
    scene->count = scene->cutoff[1] = MOST;
    scene->coloring.kind = TRISPAWN_COLORING_SAMPLE;
    scene->coloring.picture = made.picture;
    scene->sample_side = 4;
    scene->shape_count = 3;
    memcpy(scene->shapes, (trispawn_shape[]){{TRISPAWN_DISC, 0}, {5, 0.5f}, {3, 0}},
           sizeof(trispawn_shape[3]));
    return made;
}

static void close_rig(rig *self) {
    trispawn_context_destroy(self->context);
    trispawn_context_destroy(self->cpu);
    trispawn_picture_destroy(self->picture);
}

static trispawn_particles spawn(trispawn_context *context, trispawn_memory memory,
                                const trispawn_spawn_desc *scene, uint32_t scenes,
                                trispawn_buffer **buffer) {
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    particles.memory = memory;
    particles.count = scenes * scene->count;
    assert_ok(context, trispawn_alloc_for_scene(context, scene, &particles, buffer));
    assert_ok(context, trispawn_spawn_batch(context, scene, scenes, &particles));
    return particles;
}

static void assert_holds(const rig *self, const void *array, const void *wanted, size_t bytes) {
    uint8_t found[BYTES];
    assert_ok(self->context, trispawn_copy(self->context, found, HOST, array, self->memory, bytes));
    assert_memory_equal(found, wanted, bytes);
}

static void check_particles(rig *self) {
    trispawn_buffer *buffers[2];
    trispawn_particles all = spawn(self->context, self->memory, &self->scene, SCENES, &buffers[0]);
    trispawn_spawn_desc scene = self->scene;
    uint64_t counts = 0; /* a bit for each that was seen */
    for (size_t k = 0; k < SCENES; k++, scene.scene++) {
        trispawn_particles one = spawn(self->cpu, HOST, &scene, 1, &buffers[1]);
        const trispawn_attribute *row;
        for (size_t i = 0; (row = trispawn_attribute_at(i)); i++)
            if (*trispawn_array_of(&one, row))
                assert_holds(self, *trispawn_array_of(&all, row) + k * MOST,
                             *trispawn_array_of(&one, row), MOST * sizeof(float));
        assert_holds(self, all.color + k * MOST * 3, one.color, sizeof(uint8_t[MOST][3]));
        uint64_t count = trispawn_scene_count(&scene);
        assert_in_range(count, LEAST, MOST);
        for (size_t i = 0; i < MOST; i++)
            assert_int_equal(one.radius[i] > 0, i < count);
        counts |= (uint64_t)1 << count;
        trispawn_buffer_destroy(buffers[1]);
    }
    assert_true(__builtin_popcountll(counts) > 3);
    trispawn_buffer_destroy(buffers[0]);
}

static void a_batch_has_each_scenes_particles(void **state) {
    rig self = open_rig(state);
    check_particles(&self);
    self.scene.generator = TRISPAWN_GENERATOR_XORWOW;
    check_particles(&self);
    self.scene.generator = TRISPAWN_GENERATOR_PHILOX;
    self.scene.shape_count = 0;
    check_particles(&self);
    self.scene.coloring = (trispawn_coloring){0};
    check_particles(&self);
    close_rig(&self);
}

static void check_pictures(rig *self, const trispawn_draw_desc *draw, uint32_t channels,
                           trispawn_layout layout) {
    trispawn_context *context = self->context;
    trispawn_buffer *buffers[3];
    trispawn_frame one = new_frame(WIDTH, HEIGHT, channels, layout, 0), rendered = one;
    size_t bytes = (size_t)WIDTH * HEIGHT * channels;
    rendered.memory = self->memory;
    rendered.count = SCENES;
    rendered.frame_pitch = bytes;
    trispawn_frame drawn = rendered;
    assert_ok(context, trispawn_alloc_frame(context, &rendered, &buffers[0]));
    assert_ok(context, trispawn_alloc_frame(context, &drawn, &buffers[1]));
    trispawn_particles all = spawn(context, self->memory, &self->scene, SCENES, &buffers[2]);
    assert_ok(context, trispawn_render(context, &self->scene, draw, &rendered));
    assert_ok(context, trispawn_draw_particles(context, draw, &all, &drawn));
    assert_ok(context, trispawn_wait(context));
    trispawn_spawn_desc scene = self->scene;
    for (size_t k = 0; k < SCENES; k++, scene.scene++) {
        assert_ok(self->cpu, trispawn_render(self->cpu, &scene, draw, &one));
        assert_holds(self, rendered.pixels + k * bytes, one.pixels, bytes);
        assert_holds(self, drawn.pixels + k * bytes, one.pixels, bytes);
    }
    for (size_t i = 0; i < 3; i++)
        trispawn_buffer_destroy(buffers[i]);
    free(one.pixels);
}

static void a_batch_has_each_scenes_picture(void **state) {
    static const uint32_t STOPS[] = {0x102040, 0xF08020, 0xFFFFFF};
    rig self = open_rig(state);
    trispawn_draw_desc draw = TRISPAWN_DRAW_DESC_INIT;
    draw.seed = self.scene.seed;
    draw.scene = self.scene.scene;
    draw.background_picture = self.picture;
    draw.background_colors =
        (trispawn_coloring){TRISPAWN_COLORING_PALETTE, TRISPAWN_ALONG_CHANCE, 3, STOPS, NULL};
    for (int round = 0; round < 2; round++, self.scene.shape_count = 0) {
        draw.wrap = (uint32_t)round;
        draw.rule = TRISPAWN_RULE_SMOOTH;
        draw.background = TRISPAWN_BACKGROUND_PALETTE;
        check_pictures(&self, &draw, 3 + (uint32_t)round, TRISPAWN_LAYOUT_INTERLEAVED);
        draw.background_colors.kind = TRISPAWN_COLORING_RAMP;
        check_pictures(&self, &draw, 3, TRISPAWN_LAYOUT_PLANAR);
        draw.rule = TRISPAWN_RULE_SHARP;
        draw.background = TRISPAWN_BACKGROUND_CROP;
        check_pictures(&self, &draw, 4 - (uint32_t)round, TRISPAWN_LAYOUT_INTERLEAVED);
        draw.rule = TRISPAWN_RULE_IDS;
        check_pictures(&self, &draw, 4, TRISPAWN_LAYOUT_INTERLEAVED);
    }
    close_rig(&self);
}

typedef struct names {
    char text[4][32];
    int count;
} names;

static int keep_name(void *user, const char *name) {
    names *kept = user;
    assert_in_range(kept->count, 0, 3);
    return snprintf(kept->text[kept->count++], sizeof *kept->text, "%s", name) < 0;
}

static void categories_are_the_kinds_that_were_spawned(void **state) {
    rig self = open_rig(state);
    trispawn_context *context = self.context;
    trispawn_spawn_desc scenes[2] = {self.scene, self.scene};
    scenes[1].layer = "top";
    scenes[1].shapes[0].sides = 4;
    trispawn_layer layers[2] = {{.size = sizeof *layers, .scene = &scenes[0]},
                                {.size = sizeof *layers, .scene = &scenes[1]}};
    const trispawn_shape *own = self.scene.shapes, kinds[] = {own[0], own[1], own[2], {4, 0}};
    names listed = {.count = 0};
    assert_ok(context, trispawn_list_categories(context, layers, 2, keep_name, &listed));
    assert_int_equal(listed.count, 4);
    assert_string_equal(listed.text[3], "square");

    int32_t found[SCENES][2][MOST];
    trispawn_buffer *buffer;
    assert_ok(context, trispawn_alloc(context, self.memory, sizeof found, &buffer));
    int32_t *made = trispawn_buffer_data(buffer);
    assert_ok(context, trispawn_categories(context, layers, 2, SCENES, 1, self.memory, made));
    assert_ok(context, trispawn_copy(context, found, HOST, made, self.memory, sizeof found));
    trispawn_buffer_destroy(buffer);
    for (size_t layer = 0; layer < 2; layer++) {
        trispawn_particles all = spawn(self.cpu, HOST, &scenes[layer], SCENES, &buffer);
        for (size_t i = 0; i < ALL; i++) {
            int32_t category = found[i / MOST][layer][i % MOST];
            assert_in_range(category, all.radius[i] > 0, all.radius[i] > 0 ? 4 : 0);
            assert_true(category == 0 || ((float)kinds[category - 1].sides == all.sides[i] &&
                                          kinds[category - 1].inner == all.inner[i]));
        }
        trispawn_buffer_destroy(buffer);
    }
    close_rig(&self);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(a_batch_has_each_scenes_particles),
        test_on_both(a_batch_has_each_scenes_picture),
        test_on_both(categories_are_the_kinds_that_were_spawned),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
