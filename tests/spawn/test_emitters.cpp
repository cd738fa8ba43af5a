// Emitters and colourings. test_spawn shows that the GPU gives the same bits.
#include "support/spawning.h"

constexpr uint32_t RED = 0xFF0000, BLUE = 0x0000FF;

static double itself(double share) {
    return share;
}

template <class Measure> static std::vector<double> each(const Swarm &swarm, Measure measure) {
    std::vector<double> values;
    for (size_t i = 0; i < swarm[X].size(); i++)
        values.push_back(measure(double(swarm[X][i]), double(swarm[Y][i])));
    return values;
}

static double share_below(const std::vector<double> &values, double bound) {
    return double(
               std::count_if(values.begin(), values.end(), [&](double v) { return v < bound; })) /
           double(values.size());
}

static void rings_and_discs_are_uniform_by_area(void **state) {
    Rig rig(state);
    trispawn_spawn_desc desc = scene_of(1000000);
    desc.emitter = {TRISPAWN_EMITTER_RING, {0, 0, 0.5f, 1}, nullptr};
    Swarm ring = rig.spawn(desc);
    std::vector<double> reach = each(ring, [](double x, double y) { return std::hypot(x, y); });
    assert_float_equal(share_below(reach, 0.75), 0.4167, 0.002);
    assert_true(share_below(reach, 0.5 - 1e-6) == 0 && share_below(reach, 1 + 1e-6) == 1);
    assert_true(
        misfit(each(ring, [](double x, double y) { return std::atan2(y, x) / (2 * M_PI) + 0.5; }),
               itself) < 2);

    desc.count = 200000;
    desc.emitter = {TRISPAWN_EMITTER_DISC, {300, -20, 80}, nullptr};
    assert_true(misfit(each(rig.spawn(desc),
                            [](double x, double y) {
                                return std::pow(std::hypot(x - 300, y + 20) / 80, 2);
                            }),
                       itself) < 2);
}

static void lines_are_uniform_by_length(void **state) {
    Rig rig(state);
    trispawn_spawn_desc desc = scene_of(100000);
    desc.emitter = {TRISPAWN_EMITTER_LINE, {500, 10, 100, 210}, nullptr};
    Swarm line = rig.spawn(desc);
    assert_true(misfit(each(line, [](double x, double) { return (500 - x) / 400; }), itself) < 2);
    assert_true(
        share_below(each(line, [](double x, double y) { return std::fabs(x + 2 * y - 520); }),
                    1e-4) == 1);
}

static void grids_take_their_cells_in_turn(void **state) {
    Rig rig(state);
    trispawn_spawn_desc desc = scene_of(50000);
    desc.first = (1ull << 32) - 100;
    for (float jitter : {0.0f, 0.5f, 1.0f}) {
        desc.emitter = {TRISPAWN_EMITTER_GRID, {10, 3, jitter}, nullptr};
        Swarm grid = rig.spawn(desc);
        std::vector<double> shifts;
        for (size_t i = 0; i < desc.count; i++) {
            uint64_t cell = (desc.first + i) % 30, row = cell / 10;
            shifts.push_back(grid[X][i] / 64.0 - double(cell % 10) - 0.5);
            shifts.push_back(grid[Y][i] / 160.0 - double(row) - 0.5);
        }
        for (double shift : shifts)
            assert_true(std::fabs(shift) <= jitter * 0.50001);
        assert_true(jitter == 0 ||
                    misfit(shifts, [&](double shift) { return shift / jitter + 0.5; }) < 2);
    }
}

static void masks_follow_brightness_times_alpha(void **state) {
    Rig rig(state);
    trispawn_spawn_desc desc = scene_of(500000);
    desc.emitter = {TRISPAWN_EMITTER_IMAGE,
                    {},
                    rig.picture(4, {0, 0xFF, 0xFFFFFF00, 0, 0xFF, 0xFFFFFFFF, 0xFF, 0x333333FF,
                                    0xFFFFFF66, 0x00FF00FF, 0, 0})};
    const double density[] = {0, 0, 0, 0, 0, 1, 0, 0.2, 0.4, 0.7152, 0, 0};
    Swarm made = rig.spawn(desc);
    std::vector<double> pixels = each(
        made, [](double x, double y) { return std::floor(y / 160) * 4 + std::floor(x / 160); });
    for (int pixel = 0; pixel < 12; pixel++) {
        double share = share_below(pixels, pixel + 1) - share_below(pixels, pixel);
        assert_true(std::fabs(share - density[pixel] / 2.3152) <= (density[pixel] > 0 ? 0.003 : 0));
    }
    assert_true(misfit(each(made, [](double x, double) { return std::fmod(x / 160, 1); }), itself) <
                2);
    assert_true(misfit(each(made, [](double, double y) { return std::fmod(y / 160, 1); }), itself) <
                2);
}

static void a_mask_and_its_colors_agree(void **state) {
    Rig rig(state);
    trispawn_spawn_desc desc = scene_of(200000);
    desc.emitter.kind = TRISPAWN_EMITTER_IMAGE;
    desc.coloring.kind = TRISPAWN_COLORING_IMAGE;
    desc.emitter.picture = desc.coloring.picture = rig.picture(2, {0xFF0000FF, 0x0000FFFF});
    Swarm made = rig.spawn(desc);
    for (size_t i = 0; i < desc.count; i++)
        assert_int_equal(made.rgb(i), made[X][i] < 320 ? RED : BLUE);

    // Pixels so narrow that rounding a place would often carry it into the black one beside it.
    std::vector<uint32_t> stripes(30001, 0xFF);
    for (size_t i = 0; i < stripes.size(); i += 2)
        stripes[i] = 0xFF0000FF;
    desc.emitter.picture = desc.coloring.picture = rig.picture(30001, stripes);
    made = rig.spawn(desc);
    for (size_t i = 0; i < desc.count; i++)
        assert_true(made.rgb(i) == RED && made[X][i] >= 0 && made[X][i] < 640);
}

static void pictures_extend_past_the_frame(void **state) {
    Rig rig(state);
    trispawn_spawn_desc desc = scene_of(5000);
    desc.x = trispawn_uniform(-1e30f, 1e30f);
    desc.y = trispawn_uniform(-500, 1000);
    desc.coloring.kind = TRISPAWN_COLORING_IMAGE;
    desc.coloring.picture = rig.picture(2, {0x000FF, 0x100FF, 0x200FF, 0x300FF});
    Swarm made = rig.spawn(desc);
    for (size_t i = 0; i < desc.count; i++)
        assert_int_equal(made.color[3 * i + 1], (made[X][i] >= 320) + 2 * (made[Y][i] >= 240));
}

static void palettes_pick_by_the_red_word(void **state) {
    Rig rig(state);
    uint32_t stops[] = {RED, 0x123456, BLUE};
    trispawn_spawn_desc desc = scene_of(5000);
    desc.red = {0, 2};
    Swarm plain = rig.spawn(desc);
    desc.coloring = {TRISPAWN_COLORING_PALETTE, TRISPAWN_ALONG_CHANCE, 3, stops, nullptr};
    for (uint32_t changed : {0x123456, 0xABCDEF}) { // a cached table must not outlive its stops
        stops[1] = changed;
        Swarm made = rig.spawn(desc);
        assert_true(made.floats == plain.floats);
        for (size_t i = 0; i < desc.count; i++)
            assert_int_equal(made.rgb(i), stops[plain.color[3 * i]]);
    }
}

static std::array<double, 3> oklab_of(uint32_t rgb) {
    auto light = [&](int shift) {
        double v = (rgb >> shift & 255) / 255.0;
        return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
    };
    double r = light(16), g = light(8), b = light(0);
    double l = std::cbrt(0.412221 * r + 0.536333 * g + 0.051446 * b);
    double m = std::cbrt(0.211903 * r + 0.680700 * g + 0.107397 * b);
    double s = std::cbrt(0.088302 * r + 0.281719 * g + 0.629979 * b);
    return {0.210454 * l + 0.793618 * m - 0.004072 * s, 1.977998 * l - 2.428592 * m + 0.450594 * s,
            0.025904 * l + 0.782772 * m - 0.808676 * s};
}

static void ramps_blend_in_oklab(void **state) {
    Rig rig(state);
    const uint32_t stops[] = {0xD04030, 0x4060E0, 0xF0F0B0};
    const struct {
        trispawn_along along;
        int attribute;
        double lo, hi;
    } cases[] = {{TRISPAWN_ALONG_X, X, 200, 400},
                 {TRISPAWN_ALONG_Y, Y, 50, 250},
                 {TRISPAWN_ALONG_RADIUS, RADIUS, 30 - 5 * 2.3263, 30 + 5 * 2.3263}};
    trispawn_spawn_desc desc = scene_of(5000);
    desc.emitter = {TRISPAWN_EMITTER_DISC, {300, 150, 100}, nullptr};
    desc.radius = {TRISPAWN_DISTRIBUTION_NORMAL, {30, 5}};
    for (const auto &[along, attribute, lo, hi] : cases) {
        desc.coloring = {TRISPAWN_COLORING_RAMP, along, 3, stops, nullptr};
        Swarm made = rig.spawn(desc);
        for (size_t i = 0; i < desc.count; i++) {
            double place = 2 * std::clamp((made[attribute][i] - lo) / (hi - lo), 0.0, 1.0);
            int stop = place >= 1;
            auto from = oklab_of(stops[stop]), to = oklab_of(stops[stop + 1]),
                 got = oklab_of(made.rgb(i));
            for (int c = 0; c < 3; c++)
                assert_float_equal(got[c], from[c] + (place - stop) * (to[c] - from[c]), 0.0025);
        }
    }
}

static void ramps_by_chance_are_even(void **state) {
    Rig rig(state);
    const uint32_t stops[] = {0x000000, 0xFFFFFF};
    trispawn_spawn_desc desc = scene_of(100000);
    desc.coloring = {TRISPAWN_COLORING_RAMP, TRISPAWN_ALONG_CHANCE, 2, stops, nullptr};
    Swarm made = rig.spawn(desc);
    std::vector<double> levels(made.color.begin(), made.color.end());
    assert_float_equal(share_below(levels, 99.5), 0.5, 0.008); // Oklab's middle grey is #636363
    assert_true(share_below(levels, 0.5) > 0 && share_below(levels, 254.5) < 1);
    desc.coloring.stop_count = 1;
    assert_true(rig.spawn(desc).color == std::vector<uint8_t>(3 * desc.count));
}

static void bad_ones_are_refused(void **state) {
    Rig rig(state);
    trispawn_particles out = rig.particles(1);
    auto refused = [&](const char *words, trispawn_emitter emitter,
                       trispawn_coloring coloring = {}) {
        trispawn_spawn_desc desc = scene_of(1);
        desc.emitter = emitter;
        desc.coloring = coloring;
        assert_refused(rig.context, trispawn_spawn(rig.context, &desc, &out),
                       TRISPAWN_ERROR_INVALID, words);
    };
    const uint32_t stops[] = {0xFF000000};
    refused("emit is disc:1,2,-3", {TRISPAWN_EMITTER_DISC, {1, 2, -3}, nullptr});
    refused("R0 must not be above R1", {TRISPAWN_EMITTER_RING, {0, 0, 2, 1}, nullptr});
    refused("too large", {TRISPAWN_EMITTER_LINE, {-3e38f, 0, 3e38f, 0}, nullptr});
    refused("whole numbers", {TRISPAWN_EMITTER_GRID, {2.5f, 2, 0}, nullptr});
    refused("JITTER must", {TRISPAWN_EMITTER_GRID, {2, 2, 1.5f}, nullptr});
    refused("emitter.picture is NULL", {TRISPAWN_EMITTER_IMAGE, {}, nullptr});
    refused("all black", {TRISPAWN_EMITTER_IMAGE, {}, rig.picture(2, {0x000000FF, 0xFFFFFF00})});
    refused("1 to 256", {}, {TRISPAWN_COLORING_PALETTE, TRISPAWN_ALONG_CHANCE, 0, stops, nullptr});
    refused("0xRRGGBB", {}, {TRISPAWN_COLORING_RAMP, TRISPAWN_ALONG_X, 1, stops, nullptr});
    refused("coloring.picture is NULL", {},
            {TRISPAWN_COLORING_IMAGE, TRISPAWN_ALONG_X, 0, nullptr, nullptr});
}

int main(int argc, char **argv) {
    const CMUnitTest tests[] = {
        cmocka_unit_test(rings_and_discs_are_uniform_by_area),
        cmocka_unit_test(lines_are_uniform_by_length),
        test_on_both(grids_take_their_cells_in_turn),
        cmocka_unit_test(masks_follow_brightness_times_alpha),
        test_on_both(a_mask_and_its_colors_agree),
        test_on_both(pictures_extend_past_the_frame),
        test_on_both(palettes_pick_by_the_red_word),
        test_on_both(ramps_blend_in_oklab),
        cmocka_unit_test(ramps_by_chance_are_even),
        cmocka_unit_test(bad_ones_are_refused),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
