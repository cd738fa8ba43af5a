// The adapter and the cimg rules, against the real CImg.
#define cimg_display 0
#define cimg_verbosity 0
#include <trispawn_cimg.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <string>
#include <unistd.h>
#include <vector>

#include "support/support.h"

using namespace cimg_library;
using trispawn::Image;

namespace {

// Skips the test before anything with a destructor exists.
trispawn_device device_for(void **state) {
    trispawn_context_destroy(context_for(state));
    return *state ? TRISPAWN_DEVICE_CUDA : TRISPAWN_DEVICE_CPU;
}

Image noise(uint64_t *random, unsigned width, unsigned height, unsigned channels,
            unsigned depth = 1) {
    Image image(width, height, depth, channels);
    for (unsigned char &value : image)
        value = (unsigned char)next_random(random);
    return image;
}

size_t differences(const Image &a, const Image &b) {
    size_t count = 0;
    for (size_t i = 0; i < a.size(); i++)
        count += a[i] != b[i];
    return count;
}

void draw_with_cimg(Image &image, const trispawn_triangles &triangles) {
    for (size_t i = 0; i < triangles.count; i++) {
        const float *c = triangles.corners + 6 * i;
        const uint8_t *rgb = triangles.color + 3 * i, color[] = {rgb[0], rgb[1], rgb[2], 255};
        image.draw_triangle((int)c[0], (int)c[1], (int)c[2], (int)c[3], (int)c[4], (int)c[5], color,
                            triangles.opacity[i]);
    }
}

// The loop of CImg's "Filled Triangles". An `every` of 0 leaves all of them flat.
void draw_like_the_demo(Image &image, const trispawn_triangles &triangles, const Image &texture,
                        size_t every = 10, bool outlined = true) {
    static const uint8_t white[] = {255, 255, 255, 255};
    for (size_t i = 0; i < triangles.count; i++) {
        int c[6];
        std::copy_n(triangles.corners + 6 * i, 6, c);
        const uint8_t *rgb = triangles.color + 3 * i, color[] = {rgb[0], rgb[1], rgb[2], 255};
        const float opacity = triangles.opacity[i];
        if (every && i % every == 0)
            image.draw_triangle(c[0], c[1], c[2], c[3], c[4], c[5], texture, 0, 0,
                                texture.width() - 1, 0, 0, texture.height() - 1, opacity);
        else
            image.draw_triangle(c[0], c[1], c[2], c[3], c[4], c[5], color, opacity);
        if (outlined)
            image.draw_triangle(c[0], c[1], c[2], c[3], c[4], c[5], white, opacity, ~0U);
    }
}

// Corners about a point in or near the frame, from under a pixel apart to far outside it; a
// quarter of the triangles are flat, lines or points.
std::array<float, 6> awkward_corners(uint64_t *random, const Image &image) {
    static const double reaches[] = {0.7, 2, 2, 6, 6, 6, 20, 20, 20, 60, 60, 300, 20000};
    const double reach = reaches[random_below(random, sizeof reaches / sizeof *reaches)];
    const double x = random_between(random, -20, image.width() + 20);
    const double y = random_between(random, -20, image.height() + 20);
    std::array<float, 6> c;
    for (int k = 0; k < 6; k++)
        c[k] = (float)((k % 2 ? y : x) + random_between(random, -reach, reach));
    switch (random_below(random, 24)) {
    case 0:
        return {c[0], c[1], c[0], c[1], c[0], c[1]};
    case 1:
        return {c[0], c[1], c[2], c[3], c[2], c[3]};
    case 2:
        return {c[0], c[1], c[2], c[1], c[4], c[1]};
    case 3:
        return {c[0], c[1], c[0], c[3], c[0], c[5]};
    case 4:
        return {c[0], c[1], c[2], c[1], c[4], c[5]};
    case 5:
        return {c[0], c[1], c[2], c[3], (c[0] + c[2]) / 2, (c[1] + c[3]) / 2};
    default:
        return c;
    }
}

// A picture of noise, and random triangles to draw on it.
struct Case {
    Image image;
    std::vector<std::array<float, 6>> corners;
    std::vector<uint8_t> color;
    std::vector<float> opacity;

    Case(uint64_t seed, size_t count) {
        const unsigned width = 1 + random_below(&seed, 200), height = 1 + random_below(&seed, 150);
        image = noise(&seed, width, height, 3 + random_below(&seed, 2));
        for (size_t i = 0; i < count; i++) {
            corners.push_back(awkward_corners(&seed, image));
            for (int channel = 0; channel < 3; channel++)
                color.push_back((uint8_t)next_random(&seed));
            const uint32_t kind = random_below(&seed, 20);
            opacity.push_back(kind < 2 ? (float)kind : (float)random_between(&seed, 0, 1.2));
        }
    }

    trispawn::Triangles triangles() const {
        return {corners.size(), reinterpret_cast<const float(*)[6]>(corners.data()),
                reinterpret_cast<const unsigned char(*)[3]>(color.data()), opacity.data()};
    }
};

// Few triangles a picture, so that hardly any is hidden.
constexpr int PICTURES = 2000, EACH = 50;

void a_hundred_thousand_triangles_equal_cimg(void **state) {
    trispawn::Context context(device_for(state));
    const int pictures = getenv("TRISPAWN_SMALL") ? 10 : PICTURES;
    size_t differing = 0, drawn = 0;
    for (int seed = 0; seed < pictures; seed++) {
        const Case made(seed, EACH);
        Image theirs = made.image, ours = made.image;
        draw_with_cimg(theirs, made.triangles());
        differing += differences(context.draw(ours, made.triangles()), theirs);
        drawn += differences(theirs, made.image);
    }
    assert_int_equal(differing, 0);
    assert_true(drawn > 1000 * (size_t)pictures);
}

void the_portable_path_equals_cimg(void **) {
    trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
    desc.device = TRISPAWN_DEVICE_CPU;
    desc.simd = TRISPAWN_SIMD_PORTABLE;
    desc.threads = 3;
    trispawn::Context context(desc);
    for (int seed = 0; seed < 200; seed++) {
        const Case made(seed, EACH);
        Image theirs = made.image, ours = made.image;
        draw_with_cimg(theirs, made.triangles());
        assert_int_equal(differences(context.draw(ours, made.triangles()), theirs), 0);
    }
}

// With no opaque triangle to start from, every one of thousands of layers counts.
void deep_piles_equal_cimg(void **state) {
    trispawn::Context context(device_for(state));
    for (const float most : {0.02f, 0.99f, 1.2f}) {
        Case made(77, getenv("TRISPAWN_SMALL") ? 1000 : 30000);
        for (float &opacity : made.opacity)
            opacity *= most / 1.2f;
        Image theirs = made.image;
        draw_with_cimg(theirs, made.triangles());
        assert_int_equal(differences(context.draw(made.image, made.triangles()), theirs), 0);
    }
}

void assert_dressed_equals_cimg(trispawn::Context &context, const Case &made, uint64_t seed,
                                unsigned every, bool outlined) {
    const int round = (int)seed;
    const unsigned most = seed % 3 ? 300 : 4;
    const unsigned width = 1 + random_below(&seed, most), height = 1 + random_below(&seed, most);
    const Image texture = noise(&seed, width, height, made.image.spectrum());
    Image theirs = made.image, ours = made.image;
    trispawn::Look look;
    if (outlined)
        look.outline();
    if (every)
        look.texture(texture, every);
    draw_like_the_demo(theirs, made.triangles(), texture, every, outlined);
    if (const size_t count = differences(context.draw(ours, made.triangles(), look), theirs))
        fail_msg("round %d: %zu bytes differ", round, count);
}

void outlines_and_textures_equal_cimg(void **state) {
    trispawn::Context context(device_for(state));
    const unsigned everies[] = {10, 0, 1};
    for (int seed = 0; seed < (getenv("TRISPAWN_SMALL") ? 10 : PICTURES); seed++)
        assert_dressed_equals_cimg(context, Case(seed, EACH), seed, everies[seed % 3],
                                   seed % 6 != 5);
}

void dressed_piles_equal_cimg(void **state) {
    trispawn::Context context(device_for(state));
    for (const float most : {0.02f, 0.99f, 1.2f}) {
        Case made(78, getenv("TRISPAWN_SMALL") ? 1000 : 20000);
        for (float &opacity : made.opacity)
            opacity *= most / 1.2f;
        assert_dressed_equals_cimg(context, made, 1, 10, true);
    }
}

// Flat, outlined and textured; in pictures, and in volumes, whose later slices stay as they are.
void one_and_two_channels_equal_cimg(void **state) {
    trispawn::Context context(device_for(state));
    const unsigned everies[] = {0, 10, 1};
    size_t drawn = 0;
    const int pictures = getenv("TRISPAWN_SMALL") ? 12 : 240;
    for (int seed = 0; seed < pictures; seed++) {
        Case made(seed, EACH);
        uint64_t random = seed;
        made.image =
            noise(&random, made.image.width(), made.image.height(), 1 + seed % 2, seed % 5 ? 1 : 2);
        assert_dressed_equals_cimg(context, made, seed, everies[seed % 3], seed % 4 < 2);

        const Image colored = noise(&random, 30, 20, 3);
        const trispawn::Triangles triangles = made.triangles();
        Image theirs = made.image, ours = made.image;
        draw_like_the_demo(theirs, triangles, colored, 2, false);
        context.draw_layers(ours, {triangles}, trispawn::Look().texture(colored, 2));
        assert_int_equal(differences(ours, theirs), 0);
        drawn += differences(ours, made.image);
    }
    assert_true(drawn > 1000 * (size_t)pictures);
}

void grey_images_stay_grey_when_rendered_into(void **state) {
    trispawn::Context context(device_for(state));
    for (const char *background : {"navy", "transparent"}) {
        trispawn::Recipe recipe;
        recipe.set("size", "90x60").set("background", background).set("count", "9");
        recipe.set("layer", "a").set("layer", "b");
        Image colored, grey(1, 1, 1, 1), with_alpha(5, 5, 2, 2);
        context.render(colored, recipe, 3);
        assert_true(context.render(grey, recipe, 3).is_sameXYZC(90, 60, 1, 1));
        assert_true(context.render(with_alpha, recipe, 3).is_sameXYZC(90, 60, 1, 2));
        cimg_forXY(grey, x, y) {
            const double luma = 0.299 * colored(x, y, 0, 0) + 0.587 * colored(x, y, 0, 1) +
                                0.114 * colored(x, y, 0, 2);
            const int alpha = colored.atXYZC(x, y, 0, 3, 255);
            assert_true(std::fabs(with_alpha(x, y) - luma) < 1);
            assert_int_equal(with_alpha(x, y, 0, 1), alpha);
            assert_true(std::fabs(grey(x, y) - luma * alpha / 255) < 1.5);
        }
        assert_true(grey.max() - grey.min() > 50);
    }
}

void grey_images_are_saved_as_grey(void **) {
    trispawn::Context context(TRISPAWN_DEVICE_CPU);
    const std::string path = P_tmpdir "/trispawn-grey-" + std::to_string(getpid()) + ".png";
    uint64_t random = 3;
    for (const unsigned channels : {1, 2}) {
        const Image grey = noise(&random, 31, 17, channels);
        context.save(grey, path.c_str());
        trispawn_picture *picture;
        context.check(trispawn_picture_load(context.get(), path.c_str(), &picture));
        assert_int_equal(std::remove(path.c_str()), 0);
        const uint8_t *pixel = trispawn_picture_pixels(picture, nullptr, nullptr);
        cimg_forXY(grey, x, y) {
            const uint8_t rgba[] = {grey(x, y), grey(x, y), grey(x, y),
                                    grey.atXYZC(x, y, 0, 1, 255)};
            assert_memory_equal(pixel + 4 * grey.offset(x, y), rgba, 4);
        }
        trispawn_picture_destroy(picture);
    }
}

// The demo's own scene; a crowd that hides most of itself; and specks that take several passes.
void the_whole_demo_loop_equals_cimg(void **state) {
    trispawn::Context context(device_for(state));
    uint64_t random = 8;
    for (const size_t count : {100, 30000, 1000000}) {
        if (count > 100 && getenv("TRISPAWN_SMALL"))
            break;
        const Image start = noise(&random, 640, 480, count == 30000 ? 4 : 3);
        std::vector<float> floats(12 * count);
        std::vector<uint8_t> color(3 * count);
        float *at = floats.data();
        const auto colors = reinterpret_cast<unsigned char(*)[3]>(color.data());
        const auto corners = reinterpret_cast<float(*)[6]>(at + 6 * count);
        const trispawn::Particles particles(count, at, at + count, at + 2 * count, at + 3 * count,
                                            at + 4 * count, colors, at + 5 * count);
        trispawn_spawn_desc scene = trispawn::scene_for(start, 4);
        if (count > 30000) {
            scene.radius = trispawn_uniform(0.2f, 2);
            scene.opacity = trispawn_uniform(0, 1.02f);
        }
        const trispawn::Look look = trispawn::Look().outline().texture(start, 10).at(3);
        context.spawn(particles, scene);
        context.corners(particles, corners, look);
        Image theirs = start, ours = start;
        draw_like_the_demo(theirs, trispawn::Triangles(count, corners, colors, particles.opacity),
                           start);
        assert_int_equal(differences(context.draw(ours, particles, look), theirs), 0);
    }
}

void polygons_are_drawn_by_another_rule(void **state) {
    trispawn::Context context(device_for(state));
    const float square[1][8] = {{2, 1, 6, 1, 6, 4, 2, 4}};
    const unsigned char red[1][3] = {{255, 0, 0}};
    Image ours(9, 7, 1, 3, 0), theirs = ours;
    context.draw(ours, trispawn::Polygons(1, square, red), trispawn::Look(TRISPAWN_RULE_SMOOTH));
    assert_true(ours == theirs.draw_rectangle(2, 1, 5, 3, red[0]));
}

// One CImg can vouch for only one rule. These hashes are of CImg 3.2.1's and 3.7.6's own pictures.
void both_rules_equal_their_cimg(void **state) {
    trispawn::Context context(device_for(state));
    const uint64_t before_3_6 = 0x81a637d560fdce06, since_3_6 = 0x26fbeb593878ac6e;
    uint64_t theirs = 0, old_rule = 0, new_rule = 0;
    for (int seed = 0; seed < 20; seed++) {
        const Case made(seed, EACH);
        Image image = made.image;
        draw_with_cimg(image, made.triangles());
        theirs ^= hash_bytes(image.data(), image.size());
        trispawn_draw_desc desc = trispawn::like_cimg();
        for (const trispawn_rule rule : {TRISPAWN_RULE_CIMG_3_5, TRISPAWN_RULE_CIMG}) {
            desc.rule = rule;
            context.draw(image = made.image, made.triangles(), desc);
            (rule == TRISPAWN_RULE_CIMG ? new_rule : old_rule) ^=
                hash_bytes(image.data(), image.size());
        }
    }
    assert_int_equal(theirs, cimg_version < 360 ? before_3_6 : since_3_6);
    assert_int_equal(old_rule, before_3_6);
    assert_int_equal(new_rule, since_3_6);
}

// The arrays of a classic CImg program.
struct Arrays {
    float x[300], y[300], radius[300], angle[300], velocity[300], opacity[300];
    unsigned char color[300][3];

    trispawn::Particles all() {
        return {x, y, radius, angle, velocity, color, opacity};
    }
};

void one_call_fills_whole_arrays(void **state) {
    trispawn::Context context(device_for(state)), cpu(TRISPAWN_DEVICE_CPU);
    Arrays ours = {}, expected = {};
    context.spawn(ours.all(), trispawn::scene_for(Image(50, 20, 1, 3), 9));

    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    scene.count = 300;
    scene.seed = 9;
    scene.width = 50;
    scene.height = 20;
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    particles.count = 300;
    particles.x = expected.x;
    particles.y = expected.y;
    particles.radius = expected.radius;
    particles.angle = expected.angle;
    particles.velocity = expected.velocity;
    particles.opacity = expected.opacity;
    particles.color = expected.color[0];
    cpu.check(trispawn_spawn(cpu.get(), &scene, &particles));
    assert_memory_equal(&ours, &expected, sizeof ours);
    assert_true(ours.radius[299] >= 10);

    float y[3] = {0, 0, -1};
    context.spawn(trispawn::Particles(2, nullptr, y, nullptr, nullptr, nullptr, nullptr, nullptr),
                  scene);
    assert_memory_equal(y, expected.y, 2 * sizeof *y);
    assert_true(y[2] == -1);
}

void particles_equal_a_loop_over_their_corners(void **state) {
    trispawn::Context context(device_for(state));
    uint64_t random = 5;
    for (const Image &start :
         {noise(&random, 640, 480, 3), noise(&random, 333, 217, 4), noise(&random, 90, 70, 3, 2)}) {
        Arrays arrays;
        float corners[300][6];
        context.spawn(arrays.all(), trispawn::scene_for(start, 3));
        context.corners(arrays.all(), corners, trispawn::like_cimg(12.5f));
        Image theirs = start, ours = start;
        draw_with_cimg(theirs, trispawn::Triangles(300, corners, arrays.color, arrays.opacity));
        context.draw(ours, arrays.all(), trispawn::like_cimg(12.5f));
        assert_int_equal(differences(ours, theirs), 0);
        assert_true(differences(ours, start) > 10000);
    }
}

template <class Exception, class Call> void assert_throws(const char *words, Call call) {
    try {
        call();
    } catch (const Exception &error) {
        assert_contains(error.what(), words);
        return;
    }
    fail_msg("nothing was thrown about %s", words);
}

void one_call_fits_an_image(void **state) {
    trispawn::Context context(device_for(state));
    const unsigned char red[] = {220, 30, 40, 255}, blue[] = {20, 60, 200, 255};
    Image cut_out(64, 48, 1, 4, 0);
    cut_out.draw_triangle(4, 4, 40, 10, 12, 44, red).draw_circle(46, 30, 12, blue);
    const Image photo = cut_out.get_channels(0, 2), grey = cut_out.get_channel(0);
    trispawn_fit_desc desc = TRISPAWN_FIT_DESC_INIT;
    desc.count = 60;
    desc.effort = 2;
    for (desc.low_poly = 0; desc.low_poly < 2; desc.low_poly++) {
        const trispawn::Fit found = context.fit(photo, desc);
        const Image drawn = found.image(context);
        assert_int_equal(found.count, 60);
        assert_true(drawn.is_sameXYZC(photo));
        assert_true(drawn.MSE(photo) < photo.variance() / 20);
        Image canvas(64, 48, 1, 3, 255);
        assert_true(context.draw(canvas, found) == drawn);
        assert_true(found.image(context, 3).is_sameXYZC(192, 144, 1, 3));
        assert_throws<CImgArgumentException>("scale", [&] { found.image(context, 0); });

        const trispawn::Fit sticker = context.fit(cut_out, desc);
        assert_int_equal(sticker.image(context)(62, 2, 0, 3), 0);
        assert_true(sticker.image(context)(16, 16, 0, 3) > 240);
        assert_int_equal(context.draw(canvas.fill(99), sticker)(62, 2), 99);
        assert_true(context.fit(grey, desc).image(context).get_channel(2).MSE(grey) <
                    grey.variance() / 20);
    }
    desc = TRISPAWN_FIT_DESC_INIT;
    desc.effort = 10;
    assert_throws<CImgArgumentException>("effort", [&] { context.fit(photo, desc); });
}

void failures_are_cimg_exceptions(void **) {
    trispawn::Context context(TRISPAWN_DEVICE_CPU);
    Image image(8, 8, 1, 3, 0), grey(8, 8, 1, 1, 0), five(8, 8, 1, 5, 0), empty;
    const float corners[2][6] = {{0, 0, 7, 0, 0, 7}, {0, 0, 7, NAN, 0, 7}};
    const trispawn::Triangles good(1, corners), bad(2, corners);
    Arrays arrays;
    trispawn_spawn_desc reversed = trispawn::scene_for(image);
    reversed.radius = trispawn_uniform(9, 1);

    assert_throws<CImgInstanceException>("has 5", [&] { context.draw(five, good); });
    assert_throws<CImgInstanceException>(
        "ids rule", [&] { context.draw(grey, good, trispawn::Look(TRISPAWN_RULE_IDS)); });
    assert_throws<CImgInstanceException>(
        "ids rule", [&] { context.render(grey, trispawn::Recipe().set("rule", "ids")); });
    assert_throws<CImgArgumentException>("triangle 1", [&] { context.draw(image, bad); });
    assert_throws<CImgArgumentException>("radius", [&] { context.spawn(arrays.all(), reversed); });
    assert_throws<CImgIOException>("%s%n", [&] { context.save(image, "/no-folder/%s%n.png"); });
    assert_throws<CImgArgumentException>("threads",
                                         [] { trispawn::Context(TRISPAWN_DEVICE_CPU, 5000); });
    assert_throws<CImgException>("GPU", [] {
        trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
        desc.device = TRISPAWN_DEVICE_CUDA;
        desc.cuda_device = 999;
        const trispawn::Context absent(desc);
    });
    assert_true(context.draw(empty, good).is_empty());
    assert_int_equal(context.draw(image, good)(1, 1), 255);
}

void moved_arrays_layers_and_recipes_agree(void **state) {
    trispawn::Context context(device_for(state));
    float x[50], y[50], radius[50], angle[50], velocity[50], opacity[50], vx[50], vy[50], life[50];
    unsigned char color[50][3];
    const auto particles = trispawn::Particles(x, y, radius, angle, velocity, color, opacity)
                               .with_motion(vx, vy, nullptr, life);
    Image by_arrays(90, 60, 1, 3, 0), by_layers = by_arrays, by_recipe;
    trispawn_spawn_desc ground = trispawn::scene_for(by_arrays), sparks = ground;
    ground.layer = "ground";
    ground.count = 3;
    sparks.layer = "sparks";
    sparks.count = 50;
    sparks.speed = trispawn_uniform(1, 2);
    sparks.life = trispawn_uniform(1, 9);

    context.spawn(particles, sparks);
    context.move(particles, particles, sparks, 6);
    context.draw(context.draw_layers(by_arrays, {ground}, trispawn::like_cimg(6)), particles);
    context.draw_layers(by_layers, {ground, sparks}, trispawn::like_cimg(6));
    trispawn::Recipe recipe;
    recipe.set("size", "90x60").set("rule", cimg_version >= 360 ? "cimg" : "cimg-3.5");
    recipe.set("layer", "ground").set("count", "3");
    recipe.set("layer", "sparks").set("count", "50").set("speed", "1..2").set("life", "1..9");
    assert_true(context.render(by_recipe, recipe, 6) == by_layers);
    assert_true(by_arrays == by_layers);
    assert_true(context.render(by_recipe, recipe, 7) != by_layers);
    assert_throws<CImgArgumentException>("drag", [&] { recipe.set("drag", "-1"); });
}

} // namespace

int main(int argc, char **argv) {
    const CMUnitTest tests[] = {
        test_on_both(a_hundred_thousand_triangles_equal_cimg),
        cmocka_unit_test(the_portable_path_equals_cimg),
        test_on_both(deep_piles_equal_cimg),
        test_on_both(outlines_and_textures_equal_cimg),
        test_on_both(dressed_piles_equal_cimg),
        test_on_both(one_and_two_channels_equal_cimg),
        test_on_both(grey_images_stay_grey_when_rendered_into),
        cmocka_unit_test(grey_images_are_saved_as_grey),
        test_on_both(the_whole_demo_loop_equals_cimg),
        test_on_both(polygons_are_drawn_by_another_rule),
        test_on_both(both_rules_equal_their_cimg),
        test_on_both(one_call_fills_whole_arrays),
        test_on_both(particles_equal_a_loop_over_their_corners),
        test_on_both(moved_arrays_layers_and_recipes_agree),
        test_on_both(one_call_fits_an_image),
        cmocka_unit_test(failures_are_cimg_exceptions),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
