// The library against cuRAND and Thrust themselves, on the host and in kernels.
#undef QUALIFIERS // Clang has set it
#define QUALIFIERS static inline __host__ __device__
#include <curand_kernel.h>
#include <curand_mtgp32_host.h>
#include <thrust/random.h>

#include "support/spawning.h"

using Philox = curandStatePhilox4_32_10_t;
using Xorwow = curandStateXORWOW_t;

#define assert_cuda(call) assert_int_equal(call, 0)

template <class State> __host__ __device__ float in_range(State *state, float lo, float hi) {
    float value = lo + curand_uniform(state) * (hi - lo);
    return value < hi ? value : nextafterf(hi, lo);
}

// The default scene with colours 0..254, as one would write it by hand.
template <class State>
__host__ __device__ void by_hand(State *state, const trispawn_particles &out, size_t i) {
    out.x[i] = in_range(state, 0, 640);
    out.y[i] = in_range(state, 0, 480);
    out.radius[i] = in_range(state, 10, 60);
    out.angle[i] = in_range(state, 0, 360);
    out.velocity[i] = in_range(state, -10, 10);
    for (int c = 0; c < 3; c++)
        out.color[i * out.color_pitch + c] =
            uint8_t(fminf(254, floorf(curand_uniform(state) * 255)));
    out.opacity[i] = in_range(state, 0.3f, 1.8f);
}

template <class State> __global__ void set_up(State *states, uint64_t seed, uint64_t first) {
    curand_init(seed, first + blockIdx.x, 0, &states[blockIdx.x]);
}

template <class State> __global__ void generate(State *states, trispawn_particles out) {
    by_hand(&states[blockIdx.x], out, blockIdx.x);
}

static trispawn_spawn_desc hand_scene(uint64_t count, trispawn_generator generator) {
    trispawn_spawn_desc desc = scene_of(count, generator);
    desc.red = desc.green = desc.blue = {0, 254};
    return desc;
}

template <class State> static void assert_same_future(State ours, State theirs) {
    for (int i = 0; i < 6; i++)
        assert_int_equal(curand(&ours), curand(&theirs));
    assert_true(curand_normal(&ours) == curand_normal(&theirs));
}

template <class State> static void check_spawns(Rig &rig, trispawn_generator generator) {
    constexpr size_t COUNT = 300;
    for (uint64_t first : {0ull, (1ull << 32) - 2, ~0ull - COUNT}) {
        trispawn_spawn_desc desc = hand_scene(COUNT, generator);
        desc.first = first;
        desc.seed = first * 0x123456789 + 7;
        trispawn_states states = rig.states(generator, COUNT);
        trispawn_particles out = rig.particles(COUNT);
        assert_int_equal(states.bytes, COUNT * sizeof(State));
        assert_ok(rig.context, trispawn_spawn_saving(rig.context, &desc, &out, &states));
        std::vector<State> saved = rig.download<State>(states.data, COUNT);
        assert_ok(rig.context,
                  trispawn_seed_states(rig.context, &states, desc.seed, first, ~first));
        std::vector<State> seeded = rig.download<State>(states.data, COUNT);
        Swarm expected(COUNT);
        for (size_t i = 0; i < COUNT; i++) {
            State state;
            curand_init(desc.seed, first + i, 0, &state);
            by_hand(&state, expected.view(), i);
            assert_same_future(saved[i], state);
            curand_init(desc.seed, first + i, ~first, &state);
            assert_same_future(seeded[i], state);
        }
        assert_true(rig.download(out) == expected && rig.spawn(desc) == expected);
    }
}

static void particles_and_states_are_curands(void **state) {
    Rig rig(state);
    check_spawns<Philox>(rig, TRISPAWN_GENERATOR_PHILOX);
    check_spawns<Xorwow>(rig, TRISPAWN_GENERATOR_XORWOW);
}

template <class State> static void check_textbook(Rig &rig, trispawn_generator generator) {
    trispawn_particles theirs = rig.particles(100), ours = rig.particles(100);
    State *their_states = rig.upload(std::vector<State>(100));
    set_up<<<100, 1>>>(their_states, 7, 0);
    generate<<<100, 1>>>(their_states, theirs);
    assert_cuda(cudaGetLastError());

    trispawn_spawn_desc desc = hand_scene(100, generator);
    trispawn_states states = rig.states(generator, 100);
    assert_cuda(cudaMallocPitch(&ours.color, &ours.color_pitch, 3, 100));
    assert_ok(rig.context, trispawn_spawn_saving(rig.context, &desc, &ours, &states));
    unsigned char color[100][3];
    trispawn_particles host = TRISPAWN_PARTICLES_INIT;
    host.count = 100;
    host.color = color[0];
    assert_ok(rig.context, trispawn_copy_particles(rig.context, &host, &ours));
    assert_memory_equal(color, rig.download(theirs).color.data(), sizeof color);
    assert_true(rig.download(ours) == rig.download(theirs));

    generate<<<100, 1>>>(their_states, theirs);
    generate<<<100, 1>>>(static_cast<State *>(states.data), ours);
    assert_true(rig.download(ours) == rig.download(theirs));
    assert_cuda(cudaFree(ours.color));
}

static void equals_the_textbook_program_gpu(void **) {
    Rig rig(gpu_context(), TRISPAWN_MEMORY_DEVICE);
    check_textbook<Xorwow>(rig, TRISPAWN_GENERATOR_XORWOW);
    check_textbook<Philox>(rig, TRISPAWN_GENERATOR_PHILOX);
}

static std::vector<uint32_t> words_of(Rig &rig, const trispawn_fill_desc &desc, size_t count) {
    return rig.fill<uint32_t>(desc, TRISPAWN_ELEMENT_WORD, count);
}

static void philox_arrays_are_the_last_subsequence(void **state) {
    Rig rig(state);
    for (uint64_t offset : {0ull, 3ull, (1ull << 34) - 4000, ~0ull - 50000}) {
        Philox theirs;
        curand_init(7, ~0ull, offset, &theirs);
        for (uint32_t word : words_of(rig, fill_of(TRISPAWN_GENERATOR_PHILOX, offset), 50000))
            assert_int_equal(word, curand(&theirs));
    }
}

static std::vector<uint32_t> from_host_api(curandRngType_t type, const trispawn_fill_desc &desc,
                                           size_t count) {
    std::vector<uint32_t> words(count);
    curandGenerator_t generator;
    assert_cuda(curandCreateGeneratorHost(&generator, type));
    assert_cuda(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_LEGACY));
    assert_cuda(curandSetPseudoRandomGeneratorSeed(generator, desc.seed));
    if (desc.offset > 0)
        assert_cuda(curandSetGeneratorOffset(generator, desc.offset));
    assert_cuda(curandGenerate(generator, words.data(), count));
    assert_cuda(curandDestroyGenerator(generator));
    return words;
}

static void xorwow_and_mtgp32_arrays_are_the_host_apis(void **state) {
    Rig rig(state);
    size_t count = getenv("TRISPAWN_SMALL") ? 600001 : 9000001;
    for (uint64_t offset : {0ull, (1ull << 40) + 1234}) {
        trispawn_fill_desc desc = fill_of(TRISPAWN_GENERATOR_XORWOW, offset);
        assert_true(words_of(rig, desc, count) ==
                    from_host_api(CURAND_RNG_PSEUDO_XORWOW, desc, count));
    }
    trispawn_fill_desc desc = fill_of(TRISPAWN_GENERATOR_MTGP32);
    for (uint64_t seed : {7u, UINT32_MAX}) {
        desc.seed = seed;
        assert_true(words_of(rig, desc, count) ==
                    from_host_api(CURAND_RNG_PSEUDO_MTGP32, desc, count));
    }
}

static void minstd_arrays_are_thrusts(void **state) {
    Rig rig(state);
    for (uint64_t offset : {0, 12345, 2147483646 - 1200000}) {
        thrust::default_random_engine engine(7);
        engine.discard(offset);
        for (uint32_t word : words_of(rig, fill_of(TRISPAWN_GENERATOR_MINSTD, offset), 1200000))
            assert_int_equal(word, engine());
    }
}

static __global__ void draw_mtgp32(curandStateMtgp32_t *states, uint32_t *words) {
    for (unsigned i = threadIdx.x; i < 2048; i += blockDim.x)
        words[blockIdx.x * 2048 + i] = curand(&states[blockIdx.x]);
}

static void mtgp32_states_are_curands_gpu(void **) {
    Rig rig(gpu_context(), TRISPAWN_MEMORY_DEVICE);
    constexpr size_t BLOCKS = 200, WORDS = BLOCKS * 2048;
    auto *theirs = rig.upload(std::vector<curandStateMtgp32_t>(BLOCKS));
    auto *parameters = rig.upload(std::vector<mtgp32_kernel_params_t>(1));
    assert_cuda(curandMakeMTGP32Constants(mtgp32dc_params_fast_11213, parameters));
    assert_cuda(
        curandMakeMTGP32KernelState(theirs, mtgp32dc_params_fast_11213, parameters, BLOCKS, 7));
    trispawn_states ours = rig.states(TRISPAWN_GENERATOR_MTGP32, BLOCKS);
    assert_ok(rig.context, trispawn_seed_states(rig.context, &ours, 7, 0, 0));
    uint32_t *words = rig.upload(std::vector<uint32_t>(2 * WORDS));
    draw_mtgp32<<<BLOCKS, 256>>>(theirs, words);
    draw_mtgp32<<<BLOCKS, 256>>>(static_cast<curandStateMtgp32_t *>(ours.data), words + WORDS);
    assert_cuda(cudaGetLastError());
    assert_true(rig.download<uint32_t>(words, WORDS) ==
                rig.download<uint32_t>(words + WORDS, WORDS));
}

int main(int argc, char **argv) {
    const CMUnitTest tests[] = {
        test_on_both(particles_and_states_are_curands),
        cmocka_unit_test(equals_the_textbook_program_gpu),
        test_on_both(philox_arrays_are_the_last_subsequence),
        test_on_both(xorwow_and_mtgp32_arrays_are_the_host_apis),
        test_on_both(minstd_arrays_are_thrusts),
        cmocka_unit_test(mtgp32_states_are_curands_gpu),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
