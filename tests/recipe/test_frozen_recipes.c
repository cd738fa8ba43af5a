/* Recipes whose particles and pixels must never change, on any back end. A new recipe gets its
 * hashes from `make hashes`; a changed hash in that diff is a broken promise. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/support.h"

/* The picture "p.png" and the folder "set" are made by write_picture. */
static const char *const RECIPES[][2] = {
    {"defaults", "version = 1"},
    {"as-written", "# A trispawn recipe. It ends with its version.\nsize = 333x257\ncount = 700\n"
                   "first = 4294967000\nseed = 18446744073709551615\nscene = 12\n"
                   "generator = philox\nx = -20..350\ny = frame\nemit = none\nradius = 0.3..40\n"
                   "angle = 0..360\nvelocity = -10..10\nopacity = 0.05..1.2\nred = 10..200\n"
                   "green = 7\nblue = 0..255\ncolor = channels\nbackground = #204060\n"
                   "rule = smooth\noutline = none\noutline-width = 1\ntime = 2.5\nscale = 1\n"
                   "wrap = no\nversion = 1\n"},
    {"xorwow", "generator = xorwow\nseed = 7\nfirst = 1e9\nscene = 3\nrule = sharp"},
    {"cimg", "rule = cimg\ncount = 2000\nbackground = classic"},
    {"cimg-3.5", "rule = cimg-3.5\ncount = 2000\nbackground = white"},
    {"dense", "count = 300000\nsize = 400x300\nopacity = 0.3..1"},
    {"dust", "count = 50000\nradius = 0.2..3\nbackground = transparent"},
    {"haze", "count = 5000\nsize = 320x200\nopacity = 0.02..0.1\nrule = sharp"},
    {"outlines", "outline = #f80\noutline-width = 3.5\nscale = 0.7\nbackground = transparent"},
    {"sharp-wrap", "wrap = yes\nrule = sharp\noutline = black\nsize = 100x70\nradius = 5..90\n"
                   "count = 20\nopacity = 0.4"},
    {"distributions", "x = normal:50%,20%\ny = normal:100,200,0,480\nradius = lognormal:2,0.6\n"
                      "angle = exponential:30\nopacity = power:0.1,1,1\ncount = 3000\n"
                      "color = ramp:dusk@radius"},
    {"disc", "emit = disc:320,240,200\nradius = power:1,50,3\ncolor = palette:jewel\ncount = 5e3"},
    {"line", "emit = line:0,10,100%,90%\ncolor = palette:#f00,#0f0,#00f@x"},
    {"pictures", "emit = image:p.png\ncolor = image:p.png\nbackground = p.png\nradius = 1..6\n"
                 "count = 4000"},
    {"classic", "preset = classic"},
    {"confetti", "preset = confetti"},
    {"dead-leaves", "preset = dead-leaves"},
    {"wallpaper", "preset = wallpaper"},
    {"eclipse", "preset = eclipse"},
    {"stained-glass", "preset = stained-glass"},
    {"peaks", "preset = peaks"},
    {"prism", "preset = prism"},
    /* Of version 2. */
    {"motion", "count = 900\nemit = ring:50%,50%,5%,20%\nradius = 2..9\nspin = -4..9\n"
               "speed = 0.2%..1%\ndirection = outward:-20..20\ngravity = 0.01,0.04\ndrag = 0.02\n"
               "sway = 9,25\nbirth = 0..60\nlife = 20..60\nradius-over-life = 0.2,1,0.5\n"
               "opacity-over-life = 1,0.8,0\ncolor = ramp:ember@age\nloop = 60\ntime = 1000017.5"},
    {"streaks", "count = 600\nburst = 50\nspeed = 1..6\ndirection = normal:-90,40\nstreak = 4\n"
                "radius = 2..5\nblend = add\nwrap = yes\ntime = 40\nbackground = transparent"},
    {"shutter", "size = 160x120\nradius = 4..20\nspeed = 0..9\nshutter = 0.5\ntime = 3"},
    {"shapes", "shape = triangle+square+box+polygon:7+star:5,0.4+disc\nstretch = 0.5..2\n"
               "irregular = 0.6\nplacement = even\noutline = gold\noutline-width = 2.5"},
    {"sharp-shapes", "shape = disc+star:32,0.8+polygon:64\nrule = sharp\nwrap = yes\nseed = 3"},
    {"ids", "shape = box+disc\nfill = image:p.png\nrule = ids\ncount = 20..90\nscene = 5"},
    {"mesh", "mesh = 9,7,0.8\ncolor = image:p.png\nopacity = 0.5\nwrap = yes"},
    {"soft", "shape = disc+square\nfill = soft\nradius = power:0.3,50,2\ncount = 2000\n"
             "emit = alpha:p.png\nbackground = ramp:dusk\nscene = 2"},
    {"sprites", "shape = box\nfill = image:p.png\nfill-every = 2\nradius = 1..40\n"
                "emit = dark:p.png\nbackground = palette:candy\nscene = 9"},
    {"windows", "size = 5x3\ncount = 4\nradius = 1\ncolor = sample:p.png,3\n"
                "background = crop:p.png\nscene = 4"},
    {"cimg-whole", "rule = cimg\noutline = white\nfill = image:p.png\nfill-every = 10"},
    {"cimg-3.5-whole", "rule = cimg-3.5\noutline = white\nfill = image:p.png\nfill-every = 10"},
    {"layers", "opacity = 0.6\ntime = 7\nlayer = ground\nmesh = 4,3,1\nlayer = middle\n"
               "preset = wallpaper\nlayer = top\nshape = disc\nblend = add\nspeed = 2"},
    {"low-poly", "preset = low-poly"},
    {"bokeh", "preset = bokeh"},
    {"dead-discs", "preset = dead-discs"},
    {"fireworks", "preset = fireworks"},
    {"snow", "preset = snow"},
    {"celebration", "preset = celebration\ntime = 30"},
    {"sunset", "preset = sunset"},
    {"smoke", "preset = smoke"},
    {"galaxy", "preset = galaxy"},
    {"fountain", "preset = fountain"},
    {"fire", "preset = fire"},
    {"starfield", "preset = starfield"},
    /* Of version 3. */
    {"flow", "count = 900\nradius = 2..6\nspeed = 0..1\nturbulence = 2,50,25\norbit = -3,20%\n"
             "birth = 0..60\nlife = 30..60\npath-over-life = 1,0,0.2,1.5\nstreak = 2\n"
             "loop = 60\ntime = 17.5\nversion = 3"},
    {"cut-and-paste",
     "preset = cut-and-paste\nfill = image:set\nbackground = crop:set\nversion = 3"},
    {"proportions", "scaling = keep\nshape = box+disc\nfill = image:p.png\nemit = alpha:p.png\n"
                    "color = image:p.png\nbackground = p.png\nsize = 200x300\ndensity = 2.5\n"
                    "version = 3"}};
enum { RECIPE_COUNT = sizeof RECIPES / sizeof *RECIPES };

typedef struct hashes {
    const char *name;
    uint64_t particles, pixels;
} hashes;

static const hashes FROZEN[RECIPE_COUNT] = {
#include "frozen/hashes.inc"
};

static void write_picture(trispawn_context *context) {
    uint8_t pixels[7 * 5 * 4];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * i * 37 + i * 11);
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.pixels = pixels;
    frame.width = 7;
    frame.height = 5;
    frame.channels = 4;
    assert_ok(context, trispawn_save(context, NULL, &frame, "p.png"));
    assert_int_equal(mkdir("set", 0777), 0);
    assert_ok(context, trispawn_save(context, NULL, &frame, "set/a.tga"));
    frame.width = 3;
    assert_ok(context, trispawn_save(context, NULL, &frame, "set/b.tga"));
}

/* The arrays that the scene needs, in the order of their table, and then its colours. */
static uint64_t hash_particles(trispawn_context *context, const trispawn_spawn_desc *scene) {
    size_t count = scene->count, arrays = 0;
    float *block = malloc(count * sizeof(trispawn_particles)); /* more than its arrays take */
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    for (size_t k = 0; trispawn_attribute_at(k); k++)
        if (trispawn_scene_has(scene, trispawn_attribute_at(k)))
            *trispawn_array_of(&particles, trispawn_attribute_at(k)) = block + arrays++ * count;
    particles.color = (uint8_t *)(block + arrays * count);
    particles.count = count;
    assert_ok(context, trispawn_spawn(context, scene, &particles));
    uint64_t hash = hash_bytes(block, count * (arrays * sizeof(float) + 3));
    free(block);
    return hash;
}

static trispawn_recipe *read_recipe(trispawn_context *context, size_t index) {
    char text[1024];
    const char *given = RECIPES[index][1];
    bool is_dated = strstr(given, "version = ") || strstr(given, "preset = ");
    (void)snprintf(text, sizeof text, "%s%s", given, is_dated ? "" : "\nversion = 2");
    trispawn_recipe *recipe;
    assert_ok(context, trispawn_recipe_create(context, &recipe));
    assert_ok(context, trispawn_recipe_read(context, recipe, text, strlen(text)));
    return recipe;
}

static hashes measure(trispawn_context *context, size_t index) {
    hashes found = {RECIPES[index][0], 0, 0};
    trispawn_recipe *recipe = read_recipe(context, index);
    for (uint32_t layer = 0; layer < trispawn_recipe_layer_count(recipe); layer++) {
        trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
        assert_ok(context, trispawn_recipe_resolve_layer(context, recipe, layer, &scene, NULL));
        found.particles = found.particles * 31 + hash_particles(context, &scene);
    }
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    trispawn_buffer *pixels;
    assert_ok(context, trispawn_recipe_resolve(context, recipe, NULL, NULL, &frame));
    assert_ok(context, trispawn_alloc_frame(context, &frame, &pixels));
    assert_ok(context, trispawn_render_recipe(context, recipe, 0, &frame));
    found.pixels = hash_bytes(frame.pixels, (size_t)frame.width * frame.height * frame.channels);
    trispawn_buffer_destroy(pixels);
    trispawn_recipe_destroy(recipe);
    return found;
}

static void check_all(trispawn_context *context) {
    int changed = 0;
    for (size_t i = 0; i < RECIPE_COUNT; i++) {
        hashes found = measure(context, i);
        if (found.particles != FROZEN[i].particles || found.pixels != FROZEN[i].pixels) {
            print_error("the %s of '%s' have changed\n",
                        found.particles != FROZEN[i].particles ? "particles" : "pixels",
                        found.name);
            changed++;
        }
    }
    trispawn_context_destroy(context);
    assert_int_equal(changed, 0);
}

static void portable_code_on_one_thread(void **state) {
    (void)state;
    check_all(cpu_context(1, TRISPAWN_SIMD_PORTABLE));
}

static void avx2_on_three_threads(void **state) {
    (void)state;
    check_all(cpu_context(3, TRISPAWN_SIMD_AVX2));
}

static void avx512_on_two_threads(void **state) {
    (void)state;
    check_all(cpu_context(2, TRISPAWN_SIMD_AVX512));
}

static void the_same_on_the_gpu(void **state) {
    (void)state;
    check_all(gpu_context());
}

/* Whether a line of any recipe starts so. */
static bool is_pinned(const char *start) {
    for (size_t i = 0; i < RECIPE_COUNT; i++)
        for (const char *text = RECIPES[i][1], *at = text; (at = strstr(at, start)); at++)
            if (at == text || at[-1] == '\n')
                return true;
    return false;
}

static void every_option_and_preset_is_pinned(void **state) {
    (void)state;
    char start[64];
    for (size_t i = 0; trispawn_option_at(i); i++) {
        (void)snprintf(start, sizeof start, "%s = ", trispawn_option_at(i)->name);
        if (!is_pinned(start) && strcmp(start, "csv = ") != 0) /* only the command line reads it */
            fail_msg("no recipe has '%s'", start);
    }
    for (size_t i = 0; trispawn_preset_at(i); i++) {
        (void)snprintf(start, sizeof start, "preset = %s", trispawn_preset_at(i)->name);
        if (!is_pinned(start))
            fail_msg("no recipe has '%s'", start);
    }
}

static void print_all(trispawn_context *context) {
    for (size_t i = 0; i < RECIPE_COUNT; i++) {
        hashes found = measure(context, i);
        printf("{\"%s\", 0x%016" PRIx64 ", 0x%016" PRIx64 "},\n", found.name, found.particles,
               found.pixels);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(portable_code_on_one_thread), cmocka_unit_test(avx2_on_three_threads),
        cmocka_unit_test(avx512_on_two_threads), cmocka_unit_test(the_same_on_the_gpu),
        cmocka_unit_test(every_option_and_preset_is_pinned)};
    char folder[] = "/tmp/trispawn-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    trispawn_context *context = cpu_context(0, TRISPAWN_SIMD_AUTO);
    write_picture(context);
    int failures = 0;
    if (argc > 1 && strcmp(argv[1], "--print") == 0) {
        print_all(context);
    } else {
        filter_tests(argc, argv);
        failures = cmocka_run_group_tests(tests, NULL, NULL);
    }
    trispawn_context_destroy(context);
    failures += unlink("set/a.tga") != 0 || unlink("set/b.tga") != 0 || rmdir("set") != 0;
    return unlink("p.png") != 0 || rmdir(folder) != 0 || failures;
}
