#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/support.h"

typedef struct fixture {
    trispawn_context *context;
    trispawn_recipe *recipe;
    trispawn_spawn_desc scene;
    trispawn_draw_desc draw;
    trispawn_frame frame;
    char text[16384];
} fixture;

static int set_up(void **state) {
    fixture *f = *state = malloc(sizeof *f);
    *f = (fixture){cpu_context(1, TRISPAWN_SIMD_AUTO),
                   NULL,
                   TRISPAWN_SPAWN_DESC_INIT,
                   TRISPAWN_DRAW_DESC_INIT,
                   TRISPAWN_FRAME_INIT,
                   ""};
    return trispawn_recipe_create(f->context, &f->recipe);
}

static int tear_down(void **state) {
    fixture *f = *state;
    trispawn_recipe_destroy(f->recipe);
    trispawn_context_destroy(f->context);
    free(f);
    return 0;
}

static void set(fixture *f, const char *name, const char *value) {
    assert_ok(f->context, trispawn_recipe_set(f->context, f->recipe, name, value));
}

static trispawn_status read_text(fixture *f, const char *text) {
    return trispawn_recipe_read(f->context, f->recipe, text, strlen(text));
}

static void resolve(fixture *f) {
    assert_ok(f->context,
              trispawn_recipe_resolve(f->context, f->recipe, &f->scene, &f->draw, &f->frame));
}

static const char *written(fixture *f) {
    assert_in_range(trispawn_recipe_write(f->recipe, f->text, sizeof f->text), 1,
                    sizeof f->text - 1);
    return f->text;
}

static void assert_distribution(trispawn_distribution given, trispawn_distribution wanted) {
    assert_memory_equal(&given, &wanted, sizeof given);
}

static void the_tables_defaults_are_the_requests(void **state) {
    fixture *f = *state;
    const trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    const struct {
        const char *name;
        trispawn_distribution value;
    } ranges[] = {{"radius", scene.radius},
                  {"angle", scene.angle},
                  {"velocity", scene.velocity},
                  {"opacity", scene.opacity}};
    for (size_t i = 0; i < 4; i++) {
        trispawn_distribution parsed;
        assert_ok(f->context,
                  trispawn_parse_distribution(
                      f->context, trispawn_recipe_get(f->recipe, ranges[i].name), &parsed));
        assert_distribution(parsed, ranges[i].value);
    }
    for (size_t i = 0; trispawn_option_at(i); i++) {
        const trispawn_option *option = trispawn_option_at(i);
        set(f, option->name, option->default_value);
        assert_string_equal(trispawn_recipe_get(f->recipe, option->name), option->default_value);
    }
    resolve(f);
    assert_int_equal(f->scene.count, strtol(trispawn_recipe_get(f->recipe, "count"), NULL, 10));
    assert_int_equal(f->frame.width * 1000 + f->frame.height, 640480);
    assert_true(f->draw.outline_width == 0);
}

static void values_have_one_stored_spelling(void **state) {
    static const char *const CASES[][3] = {
        {"size", " 1920 X 1080 ", "1920x1080"},
        {"count", "2.5e6", "2500000"},
        {"count", "1_000", "1000"},
        {"seed", "0xFFFFFFFFFFFFFFFF", "18446744073709551615"},
        {"Generator", "XORWOW", "xorwow"},
        {"radius", "+1.50 .. 2e1", "1.5..20"},
        {"radius", "0.1..0.100000009", "0.1..0.10000001"},
        {"angle", "Normal: 0, 1e-10", "normal:0,1e-10"},
        {"velocity", "-3..-.5", "-3..-0.5"},
        {"emit", "ring:50 %,50%,1,2", "ring:50%,50%,1,2"},
        {"colour", "#F80", "palette:#ff8800"},
        {"color", "ramp:red, #00F @ Y", "ramp:#ff0000,#0000ff@y"},
        {"color", "palette:mono", "palette:#000000,#404040,#808080,#bfbfbf,#ffffff"},
        {"background", "White", "#ffffff"},
        {"outline_width", "2.0", "2"},
        {"rule", "cimg-3.5", "cimg-3.5"},
        {"wrap", "True", "yes"}};
    fixture *f = *state;
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        set(f, CASES[i][0], CASES[i][1]);
        assert_string_equal(trispawn_recipe_get(f->recipe, CASES[i][0]), CASES[i][2]);
    }
}

static void bad_values_are_named_and_change_nothing(void **state) {
    static const char *const CASES[][3] = {{"size", "0x10", "from 1 to"},
                                           {"size", "65537x1", "limit of 65536"},
                                           {"count", "-1", "whole number"},
                                           {"count", "1.000", "whole number"},
                                           {"count", "1,000", "whole number"},
                                           {"seed", "18446744073709551616", "whole number"},
                                           {"radius", "60..10", "reversed"},
                                           {"radius", "nan", "finite"},
                                           {"radius", "1e39", "finite"},
                                           {"radius", "1...5", "LO..HI"},
                                           {"radius", "10-60", "LO..HI"},
                                           {"radius", "1..5%", "lower end"},
                                           {"radius", "frame", "LO..HI"},
                                           {"opacity", "0,5", "LO..HI"},
                                           {"angle", "normal:1,2,3", "normal:MEAN,SD"},
                                           {"angle", "5%", "LO..HI"},
                                           {"emit", "disc:1,2", "disc:X,Y,R"},
                                           {"red", "0..256", "0 to 255"},
                                           {"color", "palette:nope", "autumn"},
                                           {"color", "ramp:#123@z", "@radius"},
                                           {"background", "#12345", "#rrggbb"},
                                           {"generator", "mtgp32", "philox|xorwow"},
                                           {"scale", "0", "above 0"},
                                           {"outline-width", "-1", "negative"},
                                           {"threads", "2", "not part of a recipe"},
                                           {"radios", "2", "radius"}};
    fixture *f = *state;
    char *before = strdup(written(f));
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        assert_refused(f->context,
                       trispawn_recipe_set(f->context, f->recipe, CASES[i][0], CASES[i][1]),
                       TRISPAWN_ERROR_INVALID, CASES[i][2]);
        assert_contains(trispawn_last_error(f->context), CASES[i][0]);
    }
    assert_refused(f->context, read_text(f, "count = 5\n\nwrap = maybe\n"), TRISPAWN_ERROR_INVALID,
                   "line 3: wrap is 'maybe'");
    assert_string_equal(written(f), before);
    free(before);
}

static void options_reach_the_requests(void **state) {
    fixture *f = *state;
    assert_ok(f->context, read_text(f, "radius = power:1%,50%,3\nemit = disc:50%,25%,10%\n"
                                       "size = 400x200\nfirst = 3\nseed = 4\nscene = 5\n"
                                       "color = ramp:#010203,#fff@radius\nopacity = 50%\n"
                                       "background = transparent\nscale = 1.502\ntime = -2\n"
                                       "outline = #00ff00\noutline-width = 1%\nwrap = yes\n"));
    resolve(f);
    assert_distribution(f->scene.radius,
                        (trispawn_distribution){TRISPAWN_DISTRIBUTION_POWER, {2, 100, 3}});
    assert_distribution(f->scene.opacity, trispawn_uniform(0.5f, 0.5f));
    assert_int_equal(f->scene.emitter.kind, TRISPAWN_EMITTER_DISC);
    assert_memory_equal(f->scene.emitter.args, ((float[]){200, 50, 20}), 3 * sizeof(float));
    assert_int_equal(f->scene.first * 100 + f->scene.seed * 10 + f->scene.scene, 345);
    assert_int_equal(f->scene.coloring.along, TRISPAWN_ALONG_RADIUS);
    assert_int_equal(f->scene.coloring.stop_count, 2);
    assert_int_equal(f->scene.coloring.stops[0], 0x010203);
    assert_true(f->draw.time == -2 && f->draw.outline_width == 2 && f->draw.wrap == 1);
    assert_int_equal(f->draw.outline_color, 0x00FF00);
    assert_true(f->frame.width == 601 && f->frame.height == 300 && f->frame.channels == 4);
}

static void a_rival_yields_only_to_a_later_layer(void **state) {
    fixture *f = *state;
    assert_ok(f->context, read_text(f, "emit = disc:1,2,3\ncolor = red\n"));
    set(f, "x", "5");
    set(f, "blue", "7");
    assert_string_equal(trispawn_recipe_get(f->recipe, "emit"), "none");
    assert_string_equal(trispawn_recipe_get(f->recipe, "color"), "channels");
    assert_refused(f->context, trispawn_recipe_set(f->context, f->recipe, "emit", "disc:1,2,3"),
                   TRISPAWN_ERROR_INVALID, "x and emit");
    assert_refused(f->context, read_text(f, "color = red\nred = 3\n"), TRISPAWN_ERROR_INVALID,
                   "red and color");
}

static void a_width_gives_an_outline_unless_it_is_refused(void **state) {
    fixture *f = *state;
    set(f, "outline-width", "3");
    resolve(f);
    assert_true(f->draw.outline_width == 3 && f->draw.outline_color == 0xFFFFFF);
    assert_ok(f->context, read_text(f, "outline-width = 2\noutline = none\n"));
    resolve(f);
    assert_true(f->draw.outline_width == 0);
}

static void the_longest_palette_reads_back(void **state) {
    fixture *f = *state;
    char palette[8 * (TRISPAWN_MAX_STOPS + 2)] = "palette:";
    for (size_t i = 0; i <= TRISPAWN_MAX_STOPS; i++)
        (void)sprintf(palette + 8 + 8 * i, "#%06zx%s", i, i < TRISPAWN_MAX_STOPS ? "," : "");
    assert_refused(f->context, trispawn_recipe_set(f->context, f->recipe, "color", palette),
                   TRISPAWN_ERROR_INVALID, "limit of 256");
    *strrchr(palette, ',') = '\0';
    set(f, "color", palette);
    (void)written(f);
    set(f, "color", "red");
    assert_ok(f->context, read_text(f, f->text));
    assert_string_equal(trispawn_recipe_get(f->recipe, "color"), palette);
}

static void a_written_recipe_cut_anywhere_is_refused(void **state) {
    fixture *f = *state;
    size_t length = strlen(written(f));
    for (size_t cut = 0; cut < length - 1; cut++)
        assert_int_equal(trispawn_recipe_read(f->context, f->recipe, f->text, cut),
                         TRISPAWN_ERROR_FILE);
    assert_refused(f->context, read_text(f, "sparkle = 3\nversion = 4\n"), TRISPAWN_ERROR_FILE,
                   "version '4'");
}

static void writing_stops_at_the_capacity(void **state) {
    fixture *f = *state;
    char part[12] = "-----------";
    assert_int_equal(trispawn_recipe_write(f->recipe, part, 10), strlen(written(f)));
    assert_memory_equal(part, f->text, 9);
    assert_memory_equal(part + 9, "\0-", 2);
}

static void a_clone_is_independent(void **state) {
    fixture *f = *state;
    trispawn_recipe *clone;
    set(f, "seed", "1");
    assert_ok(f->context, trispawn_recipe_clone(f->context, f->recipe, &clone));
    set(f, "seed", "2");
    assert_string_equal(trispawn_recipe_get(clone, "seed"), "1");
    trispawn_recipe_destroy(clone);
}

static void builtins_are_stored_by_value(void **state) {
    fixture *f = *state;
    for (size_t i = 0; trispawn_preset_at(i); i++) {
        const char *name = trispawn_preset_at(i)->name;
        assert_ok(f->context, trispawn_recipe_preset(f->context, f->recipe, name));
        assert_null(strstr(written(f), "preset"));
        trispawn_recipe_destroy(f->recipe); /* or their layers would add up */
        assert_ok(f->context, trispawn_recipe_create(f->context, &f->recipe));
    }
    for (size_t i = 0; trispawn_palette_at(i); i++) {
        (void)snprintf(f->text, sizeof f->text, "ramp:%s", trispawn_palette_at(i)->name);
        set(f, "color", f->text);
        assert_string_equal(trispawn_recipe_get(f->recipe, "color") + 5,
                            trispawn_palette_at(i)->text);
    }
}

static void a_decimal_comma_locale_changes_nothing(void **state) {
    fixture *f = *state;
    const char *build = getenv("TRISPAWN_BUILD"); /* make puts the locale there */
    if (!build || setenv("LOCPATH", build, 1) != 0 || !setlocale(LC_NUMERIC, "de_DE"))
        skip();
    set(f, "radius", "normal:1.5,0.25");
    assert_contains(written(f), "radius = normal:1.5,0.25\n");
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_non_null(setlocale(LC_ALL, "C"));
}

static void written_floats_read_back(void **state) {
    fixture *f = *state;
    uint64_t random = 5;
    for (int i = 0; i < 100000; i++) {
        uint32_t bits = next_random(&random);
        float value = ldexpf((float)(int32_t)bits, (int)random_below(&random, 50) - 50);
        if (i % 3 == 0)
            value = (float)(bits % 20000000) / powf(10, (float)random_below(&random, 11));
        else if (i % 3 == 1) /* ties */
            value = ldexpf((float)(bits % 4096), (int)random_below(&random, 40) - 25);
        char text[32];
        (void)snprintf(text, sizeof text, "%.9g", value);
        assert_ok(f->context, trispawn_recipe_set(f->context, f->recipe, "angle", text));
        assert_true(value == 0 || strtof(trispawn_recipe_get(f->recipe, "angle"), NULL) == value);
    }
}

int main(int argc, char **argv) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {TEST(written_floats_read_back),
                                       TEST(the_tables_defaults_are_the_requests),
                                       TEST(values_have_one_stored_spelling),
                                       TEST(bad_values_are_named_and_change_nothing),
                                       TEST(options_reach_the_requests),
                                       TEST(a_rival_yields_only_to_a_later_layer),
                                       TEST(a_width_gives_an_outline_unless_it_is_refused),
                                       TEST(the_longest_palette_reads_back),
                                       TEST(a_written_recipe_cut_anywhere_is_refused),
                                       TEST(writing_stops_at_the_capacity),
                                       TEST(a_clone_is_independent),
                                       TEST(builtins_are_stored_by_value),
                                       TEST(a_decimal_comma_locale_changes_nothing)};
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
