// The stream rules of spawning, its arrays and its states.
#include "support/spawning.h"

#include <sys/mman.h>

constexpr trispawn_status INVALID = TRISPAWN_ERROR_INVALID;

// The first of Random123's known answers for philox4x32-10 is particle 0 of seed 0.
static void gives_the_published_philox_words(void **state) {
    Rig rig(state);
    trispawn_spawn_desc desc = scene_of(1);
    desc.seed = 0;
    desc.x = desc.y = desc.radius = desc.angle = trispawn_uniform(0, 0x1p32f);
    Swarm made = rig.spawn(desc);
    const uint32_t words[] = {0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8};
    for (int i = 0; i < 4; i++)
        assert_true(made[i][0] == float(words[i]));
}

static uint64_t hash_of(const Swarm &swarm) {
    uint64_t hash = hash_bytes(swarm.color.data(), swarm.color.size());
    for (const auto &values : swarm.floats)
        hash = hash * 31 + hash_bytes(values.data(), values.size() * sizeof(float));
    return hash;
}

// The plain scenes' hashes are of values that test_curand compares with cuRAND's.
static void assert_pinned(Rig &rig) {
    assert_int_equal(hash_of(rig.spawn(scene_of(3000))), 0x3703371F70D19BF9);
    assert_int_equal(hash_of(rig.spawn(scene_of(3000, TRISPAWN_GENERATOR_XORWOW))),
                     0x08BCA062BD35744B);
    uint64_t hash = 0;
    for (unsigned number = 0; number < 12; number++)
        hash = hash * 31 + hash_of(rig.spawn(varied_scene(rig, number, 20001)));
    assert_int_equal(hash, 0xBE53664CC5117D36);
}

static void keeps_its_particles(void **state) {
    Rig rig(state);
    assert_pinned(rig);
}

static void portable_code_keeps_its_particles(void **) {
    Rig rig(cpu_context(3, TRISPAWN_SIMD_PORTABLE), TRISPAWN_MEMORY_HOST);
    assert_pinned(rig);
}

static void avx2_keeps_its_particles(void **) {
    Rig rig(cpu_context(2, TRISPAWN_SIMD_AVX2), TRISPAWN_MEMORY_HOST);
    assert_pinned(rig);
}

static void host_arrays_keep_their_particles_gpu(void **) {
    Rig rig(gpu_context(), TRISPAWN_MEMORY_HOST);
    assert_pinned(rig);
}

static void ignores_the_launch_shape(void **state) {
    Rig rig(state), single(cpu_context(1, TRISPAWN_SIMD_PORTABLE), TRISPAWN_MEMORY_HOST);
    for (trispawn_generator generator : SCENE_GENERATORS) {
        Swarm whole = single.spawn(scene_of(200000, generator));
        for (uint64_t count : {200000, 70001, 4096, 1001, 257, 3, 1}) {
            trispawn_spawn_desc desc = scene_of(count, generator);
            assert_true(rig.spawn(desc) == whole.slice(0, count));
            desc.first = 200000 - count;
            assert_true(rig.spawn(desc) == whole.slice(desc.first, count));
        }
    }
}

static void writes_nothing_but_its_elements(void **state) {
    Rig rig(state);
    for (trispawn_generator generator : SCENE_GENERATORS) {
        Swarm whole = rig.spawn(scene_of(1001, generator));
        for (size_t count : {0, 1, 3, 100, 257, 1001})
            for (auto [shift, pitch] :
                 {std::pair<size_t, size_t>{16, 3}, {1, 3}, {4, 4}, {3, 7}, {16, 512}}) {
                std::vector<float> floats(count + 32, -1);
                std::vector<uint8_t> bytes(count * pitch + 32, 0xA5);
                trispawn_particles out = rig.particles(count);
                out.radius = rig.upload(floats) + shift;
                out.color = rig.upload(bytes) + shift;
                out.color_pitch = pitch;
                trispawn_spawn_desc desc = scene_of(count, generator);
                assert_ok(rig.context, trispawn_spawn(rig.context, &desc, &out));
                for (size_t i = 0; i < count; i++) {
                    floats[shift + i] = whole[RADIUS][i];
                    memcpy(&bytes[shift + i * pitch], &whole.color[3 * i], 3);
                }
                assert_true(rig.download<float>(out.radius - shift, floats.size()) == floats);
                assert_true(rig.download<uint8_t>(out.color - shift, bytes.size()) == bytes);
                assert_true(rig.download(out) == whole.slice(0, count));
            }
    }
}

static void indices_have_64_bits(void **state) {
    Rig rig(state);
    for (trispawn_generator generator : SCENE_GENERATORS) {
        trispawn_spawn_desc desc = scene_of(4, generator), one = scene_of(1, generator);
        desc.first = (1ull << 32) - 2;
        Swarm made = rig.spawn(desc);
        assert_false(made.slice(2, 1) == rig.spawn(one));
        for (one.first = desc.first; one.first < desc.first + 4; one.first++)
            assert_true(made.slice(one.first - desc.first, 1) == rig.spawn(one));
    }
}

// On the host, all but the end of the array is the same 16 MB, mapped again and again.
static void reaches_rows_past_2_gigabytes(void **state) {
    skip_if_small();
    Rig rig(state);
    constexpr size_t ROWS = 4300000, PITCH = 512, WINDOW = 16 << 20,
                     SPAN = (ROWS * PITCH / WINDOW + 1) * WINDOW;
    Rig single(cpu_context(1, TRISPAWN_SIMD_AUTO), TRISPAWN_MEMORY_HOST);
    Rig &user = *state ? rig : single;
    trispawn_particles out = TRISPAWN_PARTICLES_INIT;
    out.count = ROWS;
    out.memory = rig.memory;
    out.color_pitch = PITCH;
    if (*state) {
        assert_ok(rig.context, trispawn_alloc(rig.context, rig.memory, SPAN, rig.owner()));
        out.color = static_cast<uint8_t *>(trispawn_buffer_data(rig.buffers.back()));
    } else {
        void *span = mmap(nullptr, SPAN, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        assert_true(span != MAP_FAILED);
        out.color = static_cast<uint8_t *>(span);
        for (size_t at = WINDOW; at + WINDOW < SPAN; at += WINDOW) // all but the last
            assert_true(mremap(span, 0, WINDOW, MREMAP_MAYMOVE | MREMAP_FIXED, out.color + at) !=
                        MAP_FAILED);
    }
    trispawn_spawn_desc desc = scene_of(ROWS), last = scene_of(1);
    last.first = ROWS - 1;
    assert_ok(user.context, trispawn_spawn(user.context, &desc, &out));
    assert_true(user.download<uint8_t>(out.color + last.first * PITCH, 3) ==
                user.spawn(last).color);
    if (!*state)
        munmap(out.color, SPAN);
}

static double correlation(const float *a, const float *b, size_t count) {
    double sa = 0, sb = 0, saa = 0, sbb = 0, sab = 0, n = double(count);
    for (size_t i = 0; i < count; i++) {
        double p = a[i], q = b[i];
        sa += p, sb += q, saa += p * p, sbb += q * q, sab += p * q;
    }
    return std::fabs(n * sab - sa * sb) / std::sqrt((n * saa - sa * sa) * (n * sbb - sb * sb));
}

static void streams_do_not_overlap(void **state) {
    Rig rig(state);
    for (trispawn_generator generator : SCENE_GENERATORS) {
        trispawn_spawn_desc desc = scene_of(1000000, generator);
        Swarm made = rig.spawn(desc);
        desc.seed++;
        assert_true(correlation(made[Y].data(), made[X].data() + 1, 999999) < 0.005);
        assert_true(correlation(made[X].data(), rig.spawn(desc)[X].data(), 1000000) < 0.005);
    }
}

// 0xE220A8397B1DCDAF is SplitMix64's first output from a state of 0.
static void a_scene_is_a_mixed_seed(void **state) {
    Rig rig(state);
    trispawn_spawn_desc scene = scene_of(50), seeded = scene;
    scene.scene = 0x9E3779B97F4A7C15;
    seeded.seed ^= 0xE220A8397B1DCDAF;
    assert_true(rig.spawn(scene) == rig.spawn(seeded));
}

static std::vector<uint8_t> render(Rig &rig, const trispawn_spawn_desc &desc, uint32_t scenes) {
    std::vector<uint8_t> pixels(size_t{scenes} * 32 * 32 * 3);
    trispawn_draw_desc draw = TRISPAWN_DRAW_DESC_INIT;
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.width = frame.height = 32;
    frame.channels = 3;
    frame.count = scenes;
    frame.memory = rig.memory;
    frame.pixels = rig.upload(pixels);
    assert_ok(rig.context, trispawn_render(rig.context, &desc, &draw, &frame));
    return rig.download<uint8_t>(frame.pixels, pixels.size());
}

// A batch of frames spawns all of its scenes at once, which only their pictures can show.
static void batches_spawn_each_scene(void **state) {
    Rig rig(state);
    for (trispawn_generator generator : SCENE_GENERATORS)
        for (auto [count, scenes] : {std::pair{5u, 70u}, {301u, 600u}}) {
            trispawn_spawn_desc desc = scene_of(count, generator);
            desc.width = desc.height = 32;
            desc.first = 11;
            desc.radius = {TRISPAWN_DISTRIBUTION_POWER, {1, 9, 2}};
            std::vector<uint8_t> batch = render(rig, desc, scenes);
            for (uint32_t scene : {0u, 1u, scenes / 2, scenes - 1}) {
                desc.scene = scene;
                std::vector<uint8_t> alone = render(rig, desc, 1);
                assert_memory_equal(&batch[scene * alone.size()], alone.data(), alone.size());
            }
        }
}

static void attributes_are_independent(void **state) {
    Rig rig(state);
    trispawn_spawn_desc desc = scene_of(999);
    Swarm before = rig.spawn(desc);
    desc.red = {9, 9};
    desc.angle = DISTRIBUTIONS[1];
    trispawn_particles out = rig.particles(999), some = out;
    some.opacity = some.x = nullptr;
    assert_ok(rig.context, trispawn_spawn(rig.context, &desc, &some));
    for (auto [attribute, values] :
         {std::pair{Y, out.y}, {RADIUS, out.radius}, {VELOCITY, out.velocity}})
        assert_true(rig.download<float>(values, 999) == before[attribute]);
    for (size_t i = 0; i < 999; i++)
        before.color[3 * i] = 9;
    assert_true(rig.download<uint8_t>(out.color, 3 * size_t{999}) == before.color);
}

// Nine particles from states that are rigged so that word i of particle i is `word`.
static Swarm spawn_from_word(Rig &rig, trispawn_spawn_desc desc, uint32_t word) {
    std::vector<uint32_t> xorwow(12);
    trispawn_states states = rig.states(TRISPAWN_GENERATOR_XORWOW, 9);
    std::vector<uint32_t> all;
    for (uint32_t step = 1; step <= 9; step++) {
        xorwow[0] = word - step * 362437; // the xorshift part stays 0, so this is word `step`
        all.insert(all.end(), xorwow.begin(), xorwow.end());
    }
    states.data = rig.upload(all);
    desc.count = 9;
    desc.generator = TRISPAWN_GENERATOR_XORWOW;
    trispawn_particles out = rig.particles(9);
    assert_ok(rig.context, trispawn_spawn_resuming(rig.context, &desc, &out, &states));
    return rig.download(out);
}

static void ranges_are_half_open(void **state) {
    Rig rig(state);
    trispawn_spawn_desc desc = scene_of(0);
    desc.x = trispawn_uniform(100, 101);
    desc.y = trispawn_uniform(-1, 0);
    desc.radius = trispawn_uniform(5, 5);
    desc.angle = DISTRIBUTIONS[1];
    desc.velocity = DISTRIBUTIONS[5];
    desc.green = {3, 254};
    Swarm low = spawn_from_word(rig, desc, 0), high = spawn_from_word(rig, desc, UINT32_MAX);
    assert_true(low[X][0] == 100 && high[X][0] == std::nextafter(101.0f, 0.0f));
    assert_true(low[Y][1] == -1 && high[Y][1] < 0);
    assert_true(low[RADIUS][2] == 5 && high[RADIUS][2] == 5);
    assert_float_equal(low[ANGLE][3], 3 - 1.7 * 6.337958, 1e-5);
    assert_float_equal(high[ANGLE][3], 3 + 1.7 * 6.337958, 1e-5);
    assert_true(low[VELOCITY][4] == 2 && high[VELOCITY][4] < 300 && high[VELOCITY][4] > 299);
    assert_true(low.color[3 * 5] == 0 && high.color[3 * 5] == 255);
    assert_true(low.color[3 * 6 + 1] == 3 && high.color[3 * 6 + 1] == 254);
}

static void assert_states_carry_on(Rig &rig) {
    for (trispawn_generator generator : SCENE_GENERATORS) {
        trispawn_spawn_desc desc = scene_of(1234, generator);
        desc.first = 77;
        trispawn_states saved = rig.states(generator, 1234), seeded = rig.states(generator, 1234);
        trispawn_particles out = rig.particles(1234);
        auto agree = [&] {
            return rig.download<char>(saved.data, saved.bytes) ==
                   rig.download<char>(seeded.data, seeded.bytes);
        };
        assert_ok(rig.context, trispawn_spawn_saving(rig.context, &desc, &out, &saved));
        assert_true(rig.download(out) == rig.spawn(desc));

        out = rig.particles(1234);
        assert_ok(rig.context, trispawn_seed_states(rig.context, &seeded, 7, 77, 0));
        assert_ok(rig.context, trispawn_spawn_resuming(rig.context, &desc, &out, &seeded));
        assert_true(rig.download(out) == rig.spawn(desc) && agree());

        assert_ok(rig.context, trispawn_spawn_resuming(rig.context, &desc, &out, &saved));
        assert_ok(rig.context, trispawn_seed_states(rig.context, &seeded, 7, 77, 18));
        assert_true(!(rig.download(out) == rig.spawn(desc)) && agree());
    }
}

static void states_carry_on(void **state) {
    Rig rig(state);
    assert_states_carry_on(rig);
}

static void host_states_carry_on_gpu(void **) {
    Rig rig(gpu_context(), TRISPAWN_MEMORY_HOST);
    assert_states_carry_on(rig);
}

static void refuses_unfit_states(void **state) {
    Rig rig(state);
    trispawn_context *context = rig.context;
    trispawn_spawn_desc desc = scene_of(100, TRISPAWN_GENERATOR_XORWOW);
    trispawn_particles out = rig.particles(100);
    trispawn_states states = rig.states(TRISPAWN_GENERATOR_XORWOW, 100);
    states.bytes = 100 * sizeof(float);
    assert_refused(context, trispawn_spawn_saving(context, &desc, &out, &states), INVALID,
                   "4800 bytes");
    states = rig.states(TRISPAWN_GENERATOR_XORWOW, 99);
    assert_refused(context, trispawn_spawn_saving(context, &desc, &out, &states), INVALID,
                   "states.count is 99");
    states = rig.states(TRISPAWN_GENERATOR_PHILOX, 100);
    assert_refused(context, trispawn_spawn_resuming(context, &desc, &out, &states), INVALID,
                   "states.generator");
    assert_refused(context, trispawn_seed_states(context, &states, 0, UINT64_MAX, 0), INVALID,
                   "last subsequence");
    states = rig.states(TRISPAWN_GENERATOR_MTGP32, 200);
    assert_refused(context, trispawn_seed_states(context, &states, 1ull << 32, 0, 0), INVALID,
                   "below 2^32");
    assert_refused(context, trispawn_seed_states(context, &states, 0, 0, 1), INVALID,
                   "cannot skip");
    states.count = 201;
    assert_refused(context, trispawn_alloc_states(context, &states, rig.owner()), INVALID,
                   "200 blocks");
    states.generator = TRISPAWN_GENERATOR_MINSTD;
    assert_refused(context, trispawn_alloc_states(context, &states, rig.owner()), INVALID,
                   "states.generator");
}

static void refuses_bad_requests(void **state) {
    Rig rig(state);
    auto refused = [&](const char *words, auto spoil) {
        trispawn_spawn_desc desc = scene_of(100);
        trispawn_particles out = rig.particles(100);
        spoil(desc, out);
        assert_refused(rig.context, trispawn_spawn(rig.context, &desc, &out), INVALID, words);
    };
    refused("color_pitch is 2", [](auto &, auto &out) { out.color_pitch = 2; });
    refused("more than memory", [](auto &, auto &out) { out.count = UINT64_MAX; });
    refused("particles.count is only 100", [](auto &desc, auto &) { desc.count = 101; });
    refused("last index", [](auto &desc, auto &) { desc.first = UINT64_MAX - 99; });
    refused("0x480", [](auto &desc, auto &) { desc.width = 0; });
    refused("radius is 60..10", [](auto &desc, auto &) { desc.radius = trispawn_uniform(60, 10); });
    refused("finite", [](auto &desc, auto &) { desc.y = trispawn_uniform(0, NAN); });
    refused("only x and y", [](auto &desc, auto &) { desc.angle = desc.x; });
    refused("blue is 9..8", [](auto &desc, auto &) { desc.blue = {9, 8}; });
    refused("philox or xorwow",
            [](auto &desc, auto &) { desc.generator = TRISPAWN_GENERATOR_MTGP32; });
    trispawn_particles to = rig.particles(4), from = rig.particles(5);
    assert_refused(rig.context, trispawn_copy_particles(rig.context, &to, &from), INVALID,
                   "5 particles");
    to.angle = nullptr;
    assert_refused(rig.context, trispawn_copy_particles(rig.context, &from, &to), INVALID,
                   "particles.angle");
}

static void refuses_pointers_of_the_other_memory_gpu(void **) {
    Rig rig(gpu_context(), TRISPAWN_MEMORY_DEVICE);
    trispawn_spawn_desc desc = scene_of(100);
    Swarm host(100);
    trispawn_particles out = rig.particles(100);
    out.angle = host.view().angle;
    assert_refused(rig.context, trispawn_spawn(rig.context, &desc, &out), INVALID,
                   "particles.angle is a host pointer");
    out.memory = TRISPAWN_MEMORY_HOST;
    assert_refused(rig.context, trispawn_spawn(rig.context, &desc, &out), INVALID,
                   "particles.x is a device pointer");
    assert_false(rig.spawn(desc) == host);
}

static void long_host_spawns_report_and_cancel(void **state) {
    skip_if_small();
    Rig rig(context_for(state), TRISPAWN_MEMORY_HOST);
    trispawn_spawn_desc desc = scene_of(5000000), last = scene_of(1);
    last.first = desc.count - 1;
    std::vector<float> x(desc.count);
    trispawn_particles out = TRISPAWN_PARTICLES_INIT;
    out.count = desc.count;
    out.x = x.data();
    assert_ok(rig.context, trispawn_spawn(rig.context, &desc, &out));
    assert_true(x.back() == rig.spawn(last)[X][0]);
    trispawn_set_progress(
        rig.context, [](void *, double) { return 1; }, nullptr);
    assert_int_equal(trispawn_spawn(rig.context, &desc, &out), TRISPAWN_CANCELLED);
}

int main(int argc, char **argv) {
    const CMUnitTest tests[] = {
        test_on_both(gives_the_published_philox_words),
        test_on_both(keeps_its_particles),
        cmocka_unit_test(portable_code_keeps_its_particles),
        cmocka_unit_test(avx2_keeps_its_particles),
        cmocka_unit_test(host_arrays_keep_their_particles_gpu),
        test_on_both(ignores_the_launch_shape),
        test_on_both(writes_nothing_but_its_elements),
        test_on_both(indices_have_64_bits),
        test_on_both(reaches_rows_past_2_gigabytes),
        cmocka_unit_test(streams_do_not_overlap),
        test_on_both(a_scene_is_a_mixed_seed),
        test_on_both(batches_spawn_each_scene),
        test_on_both(attributes_are_independent),
        test_on_both(ranges_are_half_open),
        test_on_both(states_carry_on),
        cmocka_unit_test(host_states_carry_on_gpu),
        test_on_both(refuses_unfit_states),
        test_on_both(refuses_bad_requests),
        cmocka_unit_test(refuses_pointers_of_the_other_memory_gpu),
        test_on_both(long_host_spawns_report_and_cancel),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
