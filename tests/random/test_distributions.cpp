// Each distribution against its exact CDF, from the C library in long double.
#include "support/spawning.h"

constexpr size_t MILLION = 1000000;
using Real = long double;

static Real normal_below(Real z) {
    return std::erfc(-z / std::sqrt(Real(2))) / 2;
}

static Real cdf(const trispawn_distribution &distribution, Real v) {
    const float *args = distribution.args;
    Real a = args[0], b = args[1], power = 1 - Real(args[2]);
    switch (distribution.kind) {
    case TRISPAWN_DISTRIBUTION_NORMAL:
        return normal_below((v - a) / b);
    case TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL: {
        Real sd = args[2] > a ? -b : b; // mirrored, where the upper tail would lose its digits
        Real start = normal_below((args[2] - a) / sd);
        return (normal_below((v - a) / sd) - start) / (normal_below((args[3] - a) / sd) - start);
    }
    case TRISPAWN_DISTRIBUTION_LOGNORMAL:
        return normal_below((std::log(v) - a) / b);
    case TRISPAWN_DISTRIBUTION_EXPONENTIAL:
        return -std::expm1(-v / a);
    case TRISPAWN_DISTRIBUTION_POWER:
        return power == 0 ? std::log(v / a) / std::log(b / a)
                          : (std::pow(v, power) - std::pow(a, power)) /
                                (std::pow(b, power) - std::pow(a, power));
    default:
        return (v - a) / (b - a);
    }
}

static void fit_their_cdfs(void **state) {
    Rig rig(state);
    trispawn_spawn_desc desc = scene_of(MILLION);
    trispawn_distribution *attributes[] = {&desc.x,     &desc.y,        &desc.radius,
                                           &desc.angle, &desc.velocity, &desc.opacity};
    for (int a = 0; a < ATTRIBUTES; a++)
        *attributes[a] = DISTRIBUTIONS[a];
    Swarm made = rig.spawn(desc);
    for (int a = 0; a < ATTRIBUTES; a++)
        assert_true(misfit(made[a], [&](float v) { return double(cdf(DISTRIBUTIONS[a], v)); }) < 2);
}

// Words at every depth of both tails and of the centre, given to the library in XORWOW states.
static std::vector<uint32_t> telling_words() {
    std::vector<uint32_t> words;
    uint64_t random = 5;
    for (unsigned i = 0; i < 3300; i++) {
        auto word = uint32_t(uint64_t{next_random(&random)} >> i % 33);
        words.insert(words.end(), {word, ~word, word ^ 0x80000000, ~word ^ 0x80000000});
    }
    return words;
}

static std::vector<float> values_of(Rig &rig, const trispawn_distribution &distribution,
                                    const std::vector<uint32_t> &words) {
    std::vector<uint32_t> rigged(12 * words.size());
    for (size_t i = 0; i < words.size(); i++)
        rigged[12 * i] = words[i] - 362437;
    trispawn_spawn_desc desc = scene_of(words.size(), TRISPAWN_GENERATOR_XORWOW);
    desc.x = distribution;
    trispawn_states states = {sizeof states, desc.generator,     rig.memory,
                              desc.count,    rig.upload(rigged), rigged.size() * sizeof(uint32_t)};
    trispawn_particles out = rig.particles(desc.count);
    assert_ok(rig.context, trispawn_spawn_resuming(rig.context, &desc, &out, &states));
    return rig.download(out)[X];
}

// The exact quantile must lie within `tolerance` of the value, as a share of the value.
static void invert_their_cdfs_closely(void **state) {
    constexpr auto CUT = TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL,
                   POWER = TRISPAWN_DISTRIBUTION_POWER;
    const struct {
        trispawn_distribution distribution;
        Real tolerance, floor;
    } cases[] = {
        {{TRISPAWN_DISTRIBUTION_NORMAL, {0, 1}}, 4e-7, 0},
        {{TRISPAWN_DISTRIBUTION_LOGNORMAL, {1, 0.8f}}, 2e-6, 0},
        {{TRISPAWN_DISTRIBUTION_EXPONENTIAL, {4}}, 4e-7, 0},
        {{CUT, {0, 1, -0.5f, 3}}, 5e-7, 1e-7},
        {{CUT, {0, 1, 0, 100}}, 5e-7, 0},
        {{CUT, {0, 1, 5, 6}}, 5e-7, 0},
        {{CUT, {0, 1, -50, -9}}, 5e-7, 0},
        {{CUT, {0, 1, -1e-3f, 1e-3f}}, 5e-7, 2e-10},
        {{POWER, {2, 300, 3}}, 2e-6, 0},
        {{POWER, {2, 300, 1}}, 2e-6, 0},
        {{POWER, {2, 300, 1.0001f}}, 2e-6, 0},
        {{POWER, {0, 5, -2}}, 2e-6, 0},
        {{POWER, {1e-3f, 1e6f, 40}}, 2e-6, 0},
        {{POWER, {1e-3f, 1e6f, 0.5f}}, 4e-6, 0},
    };
    Rig rig(state);
    std::vector<uint32_t> words = telling_words();
    for (const auto &[distribution, tolerance, floor] : cases) {
        std::vector<float> values = values_of(rig, distribution, words);
        const float *ends = distribution.args + (distribution.kind == CUT ? 2 : 0);
        for (size_t i = 0; i < words.size(); i++) {
            Real p = (words[i] + 0.5L) * 0x1p-32L, slack = std::fabs(values[i]) * tolerance + floor;
            if (!(cdf(distribution, values[i] - slack) <= p &&
                  p <= cdf(distribution, values[i] + slack)))
                fail_msg("kind %d (%g, %g, %g) gives %.9g for word %u", distribution.kind,
                         distribution.args[0], distribution.args[1], distribution.args[2],
                         values[i], words[i]);
            if (distribution.kind == CUT || distribution.kind == POWER)
                assert_true(values[i] >= ends[0] && values[i] < ends[1]);
        }
    }
}

static void fills_fit_with_every_generator(void **state) {
    Rig rig(state);
    for (trispawn_generator generator :
         {TRISPAWN_GENERATOR_PHILOX, TRISPAWN_GENERATOR_XORWOW, TRISPAWN_GENERATOR_MINSTD}) {
        trispawn_fill_desc desc = fill_of(generator);
        desc.distribution = DISTRIBUTIONS[1];
        assert_true(misfit(rig.fill<float>(desc, TRISPAWN_ELEMENT_FLOAT32, 100000),
                           [&](float v) { return double(cdf(desc.distribution, v)); }) < 2);
    }
}

static void malformed_ones_are_refused(void **state) {
    const std::pair<trispawn_distribution, const char *> cases[] = {
        {{TRISPAWN_DISTRIBUTION_UNIFORM, {-3e38f, 3e38f}}, "too wide"},
        {{TRISPAWN_DISTRIBUTION_NORMAL, {0, -1}},
         "radius is normal:0,-1, but in normal:MEAN,SD SD"},
        {{TRISPAWN_DISTRIBUTION_NORMAL, {0, 1e38f}}, "too large"},
        {{TRISPAWN_DISTRIBUTION_NORMAL, {INFINITY, 1}}, "finite"},
        {{TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL, {0, 0, -1, 1}}, "SD must be above 0"},
        {{TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL, {0, 1, 2, 2}}, "LO must be below HI"},
        {{TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL, {0, 1, 10, 20}}, "9.2 SD"},
        {{TRISPAWN_DISTRIBUTION_LOGNORMAL, {80, 2}}, "at most 86"},
        {{TRISPAWN_DISTRIBUTION_EXPONENTIAL, {0}}, "MEAN must be above 0"},
        {{TRISPAWN_DISTRIBUTION_POWER, {0, 5, 2}}, "LO must be above 0"},
        {{TRISPAWN_DISTRIBUTION_POWER, {5, 2, 2}}, "LO must be below HI"},
        {{trispawn_distribution_kind(7), {}}, "radius.kind is 7"},
    };
    Rig rig(state);
    trispawn_particles out = rig.particles(1);
    for (const auto &[distribution, words] : cases) {
        trispawn_spawn_desc desc = scene_of(1);
        desc.radius = distribution;
        assert_refused(rig.context, trispawn_spawn(rig.context, &desc, &out),
                       TRISPAWN_ERROR_INVALID, words);
    }
}

// Whatever is accepted, however odd, gives finite values.
static void extreme_ones_are_refused_or_finite(void **state) {
    const float numbers[] = {0, -0.0f, 1e-45f, 1e-30f,  1e-7f, 0.99999994f, 1,       1.0000001f,
                             9, 85,    1e20f,  3.4e38f, -1,    -1e-30f,     -3.4e38f};
    Rig rig(state);
    trispawn_particles out = rig.particles(1);
    uint64_t random = 3;
    unsigned accepted = 0;
    for (unsigned i = 0; i < 4000; i++) {
        trispawn_spawn_desc desc = scene_of(1);
        desc.x.kind = DISTRIBUTIONS[i % 6].kind;
        for (float &arg : desc.x.args)
            arg = numbers[random_below(&random, std::size(numbers))];
        if (trispawn_spawn(rig.context, &desc, &out) != TRISPAWN_OK)
            continue;
        accepted++;
        for (float value : values_of(rig, desc.x, {0, 1, 0x7FFFFFFF, 0x80000000, UINT32_MAX}))
            assert_true(std::isfinite(value));
    }
    assert_true(accepted > 1000);
}

int main(int argc, char **argv) {
    const CMUnitTest tests[] = {
        cmocka_unit_test(fit_their_cdfs),
        test_on_both(invert_their_cdfs_closely),
        cmocka_unit_test(fills_fit_with_every_generator),
        cmocka_unit_test(malformed_ones_are_refused),
        cmocka_unit_test(extreme_ones_are_refused_or_finite),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
