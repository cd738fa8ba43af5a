/* The grammar of layers, and recipes of version 2. */
#include <stdio.h>
#include <string.h>

#include "support/support.h"

enum { TEXT_BYTES = 16384 };

static trispawn_context *context;
static trispawn_recipe *recipe;

static void read_text(const char *text) {
    trispawn_recipe_destroy(recipe);
    assert_ok(context, trispawn_recipe_create(context, &recipe));
    assert_ok(context, trispawn_recipe_read(context, recipe, text, strlen(text)));
}

static void set(const char *name, const char *value) {
    assert_ok(context, trispawn_recipe_set(context, recipe, name, value));
}

static void write_text(char *text) {
    assert_true(trispawn_recipe_write(recipe, text, TEXT_BYTES) < TEXT_BYTES);
}

static trispawn_spawn_desc layer_at(uint32_t index) {
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    assert_ok(context, trispawn_recipe_resolve_layer(context, recipe, index, &scene, NULL));
    return scene;
}

static uint64_t hash_of_picture(void) {
    static uint8_t pixels[48][64][3];
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.pixels = pixels[0][0];
    frame.width = 64;
    frame.height = 48;
    set("size", "64x48");
    assert_ok(context, trispawn_render_recipe(context, recipe, 20, &frame));
    return hash_bytes(pixels, sizeof pixels);
}

static void options_belong_to_the_picture_to_all_or_to_one(void **state) {
    (void)state;
    read_text("count = 5\nlayer = a\ndrag = 0.5\nlayer = b\ncount = 7\nseed = 9\n"
              "layer = a\nburst = 2\n");
    trispawn_spawn_desc a = layer_at(0), b = layer_at(1);
    assert_int_equal(trispawn_recipe_layer_count(recipe), 2);
    assert_string_equal(a.layer, "a");
    assert_true(a.count == 5 && a.drag == 0.5f && a.burst == 2 && a.seed == 9);
    assert_true(b.count == 7 && b.drag == 0 && b.burst == 1 && b.seed == 9);
    set("count", "3");
    assert_true(layer_at(0).count == 3 && layer_at(1).count == 3);
    set("layer", "b");
    set("count", "4");
    assert_true(layer_at(0).count == 3 && layer_at(1).count == 4);
}

static void a_layers_stream_follows_its_name_and_not_its_place(void **state) {
    (void)state;
    read_text("layer = a\n");
    uint64_t alone = hash_of_picture();
    read_text("layer = under\ncount = 0\nlayer = a\nlayer = over\ncount = 0\n");
    assert_int_equal(hash_of_picture(), alone);
    read_text("layer = b\n");
    assert_int_not_equal(hash_of_picture(), alone);
}

static void a_preset_gives_a_layer_its_particles_only(void **state) {
    (void)state;
    read_text("preset = fireworks\n");
    uint32_t layers = trispawn_recipe_layer_count(recipe);
    read_text("preset = peaks\n");
    uint64_t count = layer_at(0).count;
    read_text("layer = a\npreset = peaks\nlayer = b\npreset = fireworks\ncount = 11\n");
    assert_int_equal(trispawn_recipe_layer_count(recipe), 1 + layers);
    assert_int_equal(layer_at(0).count, count);
    assert_int_equal(layer_at(layers).count, 11);
    assert_memory_equal(layer_at(1).layer, "b/", 2);
    assert_string_equal(trispawn_recipe_get(recipe, "background"), "#000000");
}

static void an_option_at_its_default_is_left_out(void **state) {
    (void)state;
    static const char *const options[][3] = {
        {"speed", "1..2", "0"}, {"gravity", "0,1%", "0,0"}, {"sway", "3,40", "none"},
        {"life", "9", "none"},  {"blend", "add", "over"},   {"loop", "60", "none"},
        {"burst", "4", "1"},    {"shutter", "0.5", "0"},    {"opacity-over-life", "1,0", "1"}};
    char first[TEXT_BYTES], text[TEXT_BYTES], line[64];
    read_text("spin = 3\n");
    write_text(first);
    assert_contains(first, "\nvelocity = 3\n");
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        set(options[i][0], options[i][1]);
        write_text(text);
        (void)snprintf(line, sizeof line, "\n%s = %s\n", options[i][0], options[i][1]);
        assert_contains(text, line);
        set(options[i][0], options[i][2]);
        write_text(text);
        assert_string_equal(text, first);
    }
}

static void assert_round_trip(void) {
    char first[TEXT_BYTES], second[TEXT_BYTES];
    uint64_t picture = hash_of_picture();
    write_text(first);
    read_text(first);
    write_text(second);
    assert_string_equal(first, second);
    assert_int_equal(hash_of_picture(), picture);
}

static void every_preset_survives_its_text_alone_and_in_a_layer(void **state) {
    (void)state;
    char text[256];
    for (size_t i = 0; trispawn_preset_at(i); i++) {
        const char *name = trispawn_preset_at(i)->name;
        (void)snprintf(text, sizeof text, "preset = %s\n", name);
        read_text(text);
        assert_round_trip();
        (void)snprintf(text, sizeof text,
                       "time = 123456789.25\nlayer = \"two words\"\nlayer = b\npreset = %s\n",
                       name);
        read_text(text);
        assert_round_trip();
    }
}

static void no_program_is_given_half_a_scene(void **state) {
    (void)state;
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT, shorter = scene;
    shorter.size = offsetof(trispawn_spawn_desc, layer);
    read_text("preset = confetti\n");
    assert_refused(context, trispawn_recipe_resolve(context, recipe, &shorter, NULL, NULL),
                   TRISPAWN_ERROR_INVALID, "size");
    read_text("layer = a\nlayer = b\n");
    assert_refused(context, trispawn_recipe_resolve(context, recipe, &scene, NULL, NULL),
                   TRISPAWN_ERROR_INVALID, "2 layers");
}

static void a_refused_text_leaves_the_recipe_as_it_was(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"layer = c\ncount = 1\ncount = 2\n", "count"},
                                           {"layer = c\nlayer =\n", "layer"},
                                           {"layer = c\nsway = 3\n", "A,P"},
                                           {"layer = c\nseed = 1\nlayer = d\nseed = 2\n", "seed"},
                                           {"version = 4\n", "version"}};
    char before[TEXT_BYTES], after[TEXT_BYTES], name[8];
    read_text("layer = a\nlayer = b\n");
    write_text(before);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_not_equal(
            trispawn_recipe_read(context, recipe, cases[i][0], strlen(cases[i][0])), TRISPAWN_OK);
        assert_contains(trispawn_last_error(context), cases[i][1]);
        write_text(after);
        assert_string_equal(before, after);
    }
    for (int i = 2; i < TRISPAWN_MAX_LAYERS; i++) {
        (void)snprintf(name, sizeof name, "%d", i);
        set("layer", name);
    }
    assert_refused(context, trispawn_recipe_set(context, recipe, "layer", "more"),
                   TRISPAWN_ERROR_INVALID, "limit of 16");
    set("layer", "a");
}

static int set_up(void **state) {
    context = context_for(state);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    trispawn_recipe_destroy(recipe);
    trispawn_context_destroy(context);
    return 0;
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_belong_to_the_picture_to_all_or_to_one),
        cmocka_unit_test(a_layers_stream_follows_its_name_and_not_its_place),
        cmocka_unit_test(a_preset_gives_a_layer_its_particles_only),
        cmocka_unit_test(an_option_at_its_default_is_left_out),
        cmocka_unit_test(every_preset_survives_its_text_alone_and_in_a_layer),
        cmocka_unit_test(no_program_is_given_half_a_scene),
        cmocka_unit_test(a_refused_text_leaves_the_recipe_as_it_was),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
