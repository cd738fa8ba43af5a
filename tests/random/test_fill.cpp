// Plain arrays: layouts, slices, integers and 16-bit rounding.
#include "support/spawning.h"

#include <random>
#include <trispawn/math/generators.h>

constexpr trispawn_status INVALID = TRISPAWN_ERROR_INVALID;
constexpr trispawn_element WORD = TRISPAWN_ELEMENT_WORD, FLOAT32 = TRISPAWN_ELEMENT_FLOAT32,
                           INT32 = TRISPAWN_ELEMENT_INT32, FLOAT16 = TRISPAWN_ELEMENT_FLOAT16,
                           BFLOAT16 = TRISPAWN_ELEMENT_BFLOAT16;

constexpr trispawn_generator GENERATORS[] = {
    TRISPAWN_GENERATOR_PHILOX,
    TRISPAWN_GENERATOR_XORWOW,
    TRISPAWN_GENERATOR_MINSTD,
#ifdef TS_CUDA
    TRISPAWN_GENERATOR_MTGP32,
#endif
};

// Of streams that test_curand compares with cuRAND's.
static void keeps_its_words(void **state) {
    Rig rig(state);
    const uint64_t hashes[] = {0xB9A6E151C433AAB8, 0x5B1D5A35469D0DEF, 0x6B415E7496174F98,
                               0x148AF1454184B4F4}; // by generator
    for (trispawn_generator generator : GENERATORS)
        assert_int_equal(
            hash_bytes(rig.fill<uint32_t>(fill_of(generator), WORD, 50000).data(), 200000),
            hashes[generator]);
}

#ifndef TS_CUDA
static void equals_the_toolkit_itself(void **) {
    skip(); // test_curand.cu needs it
}

static void says_that_it_lacks_mtgp32(void **state) {
    Rig rig(state);
    trispawn_fill_desc desc = fill_of(TRISPAWN_GENERATOR_MTGP32);
    trispawn_array array = rig.array(rig.upload(std::vector<float>(1)), FLOAT32, 1);
    trispawn_states states = rig.states(desc.generator, 1);
    assert_refused(rig.context, trispawn_fill(rig.context, &desc, &array),
                   TRISPAWN_ERROR_UNAVAILABLE, "lacks MTGP32");
    assert_refused(rig.context, trispawn_seed_states(rig.context, &states, 0, 0, 0),
                   TRISPAWN_ERROR_UNAVAILABLE, "lacks MTGP32");
}
#endif

static void minstd_is_the_standard_one(void **state) {
    Rig rig(state);
    trispawn_fill_desc desc = fill_of(TRISPAWN_GENERATOR_MINSTD);
    for (uint32_t seed : {0u, 7u, 2147483646u}) {
        desc.seed = seed;
        std::minstd_rand engine(seed);
        for (uint32_t word : rig.fill<uint32_t>(desc, WORD, 70000))
            assert_int_equal(word, engine());
    }
}

// Fills a random window of a guarded buffer, and expects what a flat portable fill gives.
template <class T>
static void check_random_layout(Rig &rig, Rig &plain, trispawn_fill_desc desc,
                                trispawn_element element, uint64_t *random) {
    bool flat = random_below(random, 3) == 0;
    size_t unit = random_below(random, 2) ? 8 : 1;
    size_t rows = flat ? 1 : 1 + random_below(random, 200);
    size_t columns = unit * (1 + random_below(random, (flat ? 40000 : 300) / unit));
    size_t pitch = columns + unit * random_below(random, 3), shift = unit * random_below(random, 4);
    size_t offset =
        desc.generator == TRISPAWN_GENERATOR_MTGP32 ? 0 : unit * random_below(random, 2000);
    std::vector<T> stream = plain.fill<T>(desc, element, offset + rows * columns);
    std::vector<T> expected(shift + rows * pitch + 16, 0x5A5A);
    T *data = rig.upload(expected);
    trispawn_array array = rig.array(data + shift, element, columns, rows, pitch * sizeof(T));
    desc.offset = offset;
    assert_ok(rig.context, trispawn_fill(rig.context, &desc, &array));
    for (size_t row = 0; row < rows; row++)
        std::copy_n(&stream[offset + row * columns], columns, &expected[shift + row * pitch]);
    assert_true(rig.download<T>(data, expected.size()) == expected);
    rig.free_last();
}

static void check_random_layouts(Rig &rig, unsigned cases) {
    Rig plain(cpu_context(1, TRISPAWN_SIMD_PORTABLE), TRISPAWN_MEMORY_HOST);
    uint64_t random = 1;
    for (trispawn_generator generator : GENERATORS)
        for (unsigned i = 0; i < cases; i++) {
            trispawn_fill_desc desc = fill_of(generator);
            desc.distribution = DISTRIBUTIONS[i % 6];
            desc.int_hi = i % 2 ? 255 : 1234567890; // which needs many second words
            auto element = trispawn_element(i % 5);
            (element == FLOAT16 || element == BFLOAT16
                 ? check_random_layout<uint16_t>
                 : check_random_layout<uint32_t>)(rig, plain, desc, element, &random);
        }
}

static void slices_and_pitches_agree(void **state) {
    Rig rig(state);
    check_random_layouts(rig, getenv("TRISPAWN_SMALL") ? 10 : 90);
}

static void host_arrays_agree_gpu(void **) {
    Rig rig(gpu_context(), TRISPAWN_MEMORY_HOST);
    check_random_layouts(rig, 5);
}

static void flat_arrays_equal_the_cpu_gpu(void **) {
    Rig gpu(gpu_context(), TRISPAWN_MEMORY_DEVICE),
        cpu(cpu_context(0, TRISPAWN_SIMD_AUTO), TRISPAWN_MEMORY_HOST);
    size_t count = getenv("TRISPAWN_SMALL") ? 9001 : 5000001;
    trispawn_fill_desc desc = fill_of(TRISPAWN_GENERATOR_PHILOX, (1ull << 34) - count / 8 * 4);
    for (const trispawn_distribution &distribution : DISTRIBUTIONS) {
        desc.distribution = distribution;
        assert_true(gpu.fill<uint32_t>(desc, FLOAT32, count) ==
                    cpu.fill<uint32_t>(desc, FLOAT32, count));
        for (trispawn_element element : {FLOAT16, BFLOAT16})
            assert_true(gpu.fill<uint16_t>(desc, element, count) ==
                        cpu.fill<uint16_t>(desc, element, count));
    }
}

// Host arrays are filled 2^25 elements at a time, by rows or by pieces of a row.
static void large_host_arrays_have_no_seams(void **state) {
    skip_if_small();
    Rig rig(context_for(state), TRISPAWN_MEMORY_HOST);
    std::vector<uint16_t> values(34 * size_t{1000001});
    for (size_t rows : {1, 34}) {
        size_t pitch = values.size() / rows, columns = pitch - 1;
        trispawn_fill_desc desc = fill_of(TRISPAWN_GENERATOR_XORWOW, rows);
        trispawn_array array = rig.array(values.data(), BFLOAT16, columns, rows, 2 * pitch);
        assert_ok(rig.context, trispawn_fill(rig.context, &desc, &array));
        desc.offset += rows * columns - 1000000;
        std::vector<uint16_t> end = rig.fill<uint16_t>(desc, BFLOAT16, 1000000);
        assert_true(std::equal(end.begin(), end.end(), values.end() - 1000001) &&
                    values.back() == 0);
    }
}

// By the definition, which always reads the second word. test_curand vouches for trispawn_philox.
static int64_t integer_of(const trispawn_fill_desc &desc, uint64_t position, uint32_t word) {
    uint32_t seconds[4];
    trispawn_philox(desc.seed, UINT64_MAX, (1ull << 62) + position / 4, seconds);
    bool minstd = desc.generator == TRISPAWN_GENERATOR_MINSTD;
    __int128 share = __int128{word - minstd} << 32 | seconds[position % 4];
    __int128 whole = __int128{minstd ? 2147483646 : 1ll << 32} << 32;
    return desc.int_lo + int64_t(share * (desc.int_hi - desc.int_lo + 1) / whole);
}

static void check_integers(Rig &rig) {
    const size_t count = getenv("TRISPAWN_SMALL") ? 9001 : 300001;
    const int64_t ranges[][2] = {{1, 6},
                                 {-5, -5},
                                 {0, 1000002},
                                 {-9, 1 << 26},
                                 {0, 400000000},
                                 {0, (1 << 30) - 1},
                                 {-7, 2000000001},
                                 {-2, INT32_MAX},
                                 {INT32_MIN + 1, INT32_MAX},
                                 {INT32_MIN, INT32_MAX}};
    for (trispawn_generator generator : GENERATORS)
        for (uint64_t offset : {0ull, 4099ull, (1ull << 34) - 4400, ~0ull - count}) {
            if ((generator == TRISPAWN_GENERATOR_MTGP32 && offset > 0) ||
                (generator == TRISPAWN_GENERATOR_MINSTD && offset > INT32_MAX))
                continue;
            trispawn_fill_desc desc = fill_of(generator, offset);
            std::vector<uint32_t> words = rig.fill<uint32_t>(desc, WORD, count);
            for (auto [lo, hi] : ranges) {
                desc.int_lo = lo;
                desc.int_hi = hi;
                std::vector<int32_t> values = rig.fill<int32_t>(desc, INT32, count);
                size_t wrong = 0;
                for (size_t i = 0; i < count; i++)
                    wrong += values[i] != integer_of(desc, offset + i, words[i]);
                assert_int_equal(wrong, 0);
            }
        }
}

static void integers_come_from_two_words(void **state) {
    Rig rig(state);
    check_integers(rig);
}

static void integers_come_from_two_words_with_every_simd(void **state) {
    trispawn_simd widest = trispawn_simd_in_use(Rig(state).context);
    for (int simd = TRISPAWN_SIMD_PORTABLE; simd <= widest; simd++) {
        Rig rig(cpu_context(3, trispawn_simd(simd)), TRISPAWN_MEMORY_HOST);
        check_integers(rig);
    }
}

// With one word, each of these ranges would favour some residues: the last, only with minstd.
static void integers_of_large_ranges_are_even(void **state) {
    skip_if_small();
    Rig rig(state);
    constexpr size_t COUNT = 600000;
    for (trispawn_generator generator : GENERATORS)
        for (auto [values, modulus] :
             {std::pair{3ll << 29, 3}, {3ll << 30, 3}, {5ll << 29, 5}, {1ll << 32, 2}}) {
            trispawn_fill_desc desc = fill_of(generator);
            desc.int_lo = INT32_MIN;
            desc.int_hi = desc.int_lo + values - 1;
            std::vector<int> tally(size_t{2} * modulus); // by residue, in each half of the range
            for (int32_t value : rig.fill<int32_t>(desc, INT32, COUNT))
                tally[(value - desc.int_lo) % modulus * 2 + (value - desc.int_lo) * 2 / values]++;
            double expected = double(COUNT) / double(tally.size());
            for (int found : tally)
                assert_true(std::fabs(found - expected) < 5 * std::sqrt(expected));
        }
}

static void small_ranges_follow_the_first_word(void **state) {
    Rig rig(state);
    trispawn_fill_desc desc = fill_of();
    std::vector<uint32_t> words = rig.fill<uint32_t>(desc, WORD, 5000);
    for (int64_t values : {6, 256, 1000}) {
        desc.int_hi = values - 1;
        std::vector<int32_t> made = rig.fill<int32_t>(desc, INT32, 5000);
        for (size_t i = 0; i < made.size(); i++)
            assert_int_equal(made[i], words[i] * values >> 32);
    }
}

static double value_of(uint16_t bits, trispawn_element element) {
    int digits = element == FLOAT16 ? 10 : 7, bias = element == FLOAT16 ? 15 : 127;
    int exponent = (bits & 0x7FFF) >> digits, fraction = bits & ((1 << digits) - 1);
    double size =
        std::ldexp(fraction + (exponent ? 1 << digits : 0), std::max(exponent, 1) - bias - digits);
    return bits >> 15 ? -size : size;
}

// Each must be the nearest value of its type among those in the range, and the even one of a tie.
static void rounds_to_nearest_within_the_range(void **state) {
    Rig rig(state);
    trispawn_fill_desc desc = fill_of();
    for (trispawn_element element : {FLOAT16, BFLOAT16})
        for (auto [lo, hi] : {std::pair{0.0f, 1.0f},
                              {100.0f, 101.0f},
                              {-0.3f, 0.7f},
                              {-1e-4f, 0.0f},
                              {0.1f, 0.102f},
                              {6e4f, 65504.0f}}) {
            desc.distribution = trispawn_uniform(lo, hi);
            std::vector<float> exact = rig.fill<float>(desc, FLOAT32, 50000);
            std::vector<uint16_t> narrow = rig.fill<uint16_t>(desc, element, 50000);
            for (size_t i = 0; i < exact.size(); i++) {
                double value = value_of(narrow[i], element), error = std::fabs(value - exact[i]);
                assert_true(value >= lo && value < hi);
                for (int step : {-1, 1}) {
                    double other = value_of(narrow[i] + step, element),
                           distance = std::fabs(other - exact[i]);
                    assert_true(other < lo || other >= hi || distance > error ||
                                (distance == error && narrow[i] % 2 == 0));
                }
            }
        }
}

static void narrow_values_stay_below_the_bound(void **state) {
    skip_if_small();
    Rig rig(state);
    trispawn_fill_desc desc = fill_of();
    std::vector<uint16_t> bits = rig.fill<uint16_t>(desc, BFLOAT16, 10000000);
    assert_int_equal(*std::max_element(bits.begin(), bits.end()), 0x3F7F);
    desc.distribution = {TRISPAWN_DISTRIBUTION_LOGNORMAL, {10, 3}};
    bits = rig.fill<uint16_t>(desc, FLOAT16, 1000);
    assert_int_equal(*std::max_element(bits.begin(), bits.end()), 0x7BFF);
    desc.distribution = trispawn_uniform(0.1f, 0.1f);
    assert_int_equal(rig.fill<uint16_t>(desc, FLOAT16, 1)[0], 0x2E66);
}

static void refuses_bad_requests(void **state) {
    Rig rig(state);
    float *data = rig.upload(std::vector<float>(100));
    auto refused = [&](const char *words, trispawn_generator generator, trispawn_element element,
                       auto spoil) {
        trispawn_fill_desc desc = fill_of(generator);
        trispawn_array array = rig.array(data, element, 10, 10);
        spoil(desc, array);
        assert_refused(rig.context, trispawn_fill(rig.context, &desc, &array), INVALID, words);
    };
    constexpr auto PHILOX = TRISPAWN_GENERATOR_PHILOX, MINSTD = TRISPAWN_GENERATOR_MINSTD,
                   MTGP32 = TRISPAWN_GENERATOR_MTGP32;
    refused("at least 40", PHILOX, WORD, [](auto &, auto &array) { array.row_pitch = 36; });
    refused("multiple of 4", PHILOX, WORD, [](auto &, auto &array) { array.row_pitch = 42; });
    refused("more than memory", PHILOX, WORD, [](auto &, auto &array) { array.rows = 1ull << 62; });
    refused("more than memory", PHILOX, WORD,
            [](auto &, auto &array) { array.columns = 1ull << 62; });
    refused("array.data is NULL", PHILOX, WORD, [](auto &, auto &array) { array.data = nullptr; });
    refused("offset is", PHILOX, WORD, [](auto &desc, auto &) { desc.offset = UINT64_MAX - 99; });
    refused("only 2147483646", MINSTD, WORD, [](auto &desc, auto &) { desc.offset = 2147483600; });
    refused("minstd takes seeds", MINSTD, WORD, [](auto &desc, auto &) { desc.seed = 2147483647; });
    refused("cannot skip", MTGP32, WORD, [](auto &desc, auto &) { desc.offset = 1; });
    refused("below 2^32", MTGP32, WORD, [](auto &desc, auto &) { desc.seed = 1ull << 32; });
    refused("256..255", PHILOX, INT32, [](auto &desc, auto &) { desc.int_lo = 256; });
    refused("float16 ends at 65504", PHILOX, FLOAT16,
            [](auto &desc, auto &) { desc.distribution.args[1] = 1e5f; });
    refused("bfloat16 has no value", PHILOX, BFLOAT16,
            [](auto &desc, auto &) { desc.distribution.args[0] = 0.999f; });
    assert_true(rig.download<float>(data, 100) == std::vector<float>(100));
}

int main(int argc, char **argv) {
    const CMUnitTest tests[] = {
        test_on_both(keeps_its_words),
#ifndef TS_CUDA
        cmocka_unit_test(equals_the_toolkit_itself),
        cmocka_unit_test(says_that_it_lacks_mtgp32),
#endif
        test_on_both(minstd_is_the_standard_one),
        test_on_both(slices_and_pitches_agree),
        cmocka_unit_test(host_arrays_agree_gpu),
        cmocka_unit_test(flat_arrays_equal_the_cpu_gpu),
        test_on_both(large_host_arrays_have_no_seams),
        test_on_both(integers_come_from_two_words),
        cmocka_unit_test(integers_come_from_two_words_with_every_simd),
        test_on_both(integers_of_large_ranges_are_even),
        test_on_both(small_ranges_follow_the_first_word),
        test_on_both(rounds_to_nearest_within_the_range),
        test_on_both(narrow_values_stay_below_the_bound),
        test_on_both(refuses_bad_requests),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
