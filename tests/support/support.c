#include "support.h"

#include <stdlib.h>
#include <string.h>

void assert_contains(const char *text, const char *words) {
    if (!strstr(text, words))
        fail_msg("\"%s\" does not contain \"%s\"", text, words);
}

static trispawn_context *context_or_skip(const trispawn_context_desc *desc, bool required) {
    trispawn_context *context;
    trispawn_status status = trispawn_context_create(desc, &context);
    if (status == TRISPAWN_ERROR_UNAVAILABLE && !required) {
        trispawn_context_destroy(context);
        skip();
        return NULL;
    }
    assert_ok(context, status);
    return context;
}

trispawn_context *cpu_context(uint32_t threads, trispawn_simd simd) {
    trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
    desc.device = TRISPAWN_DEVICE_CPU;
    desc.threads = threads;
    desc.simd = simd;
    return context_or_skip(&desc, false);
}

trispawn_context *gpu_context(void) {
    trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
    desc.device = TRISPAWN_DEVICE_CUDA;
    return context_or_skip(&desc, getenv("TRISPAWN_REQUIRE_GPU") != NULL);
}

trispawn_context *context_for(void **state) {
    return *state ? gpu_context() : cpu_context(0, TRISPAWN_SIMD_AUTO);
}

trispawn_memory memory_for(void **state) {
    return *state ? TRISPAWN_MEMORY_DEVICE : TRISPAWN_MEMORY_HOST;
}

/* O'Neill's PCG32. */
uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    uint32_t word = (uint32_t)((*state >> 18 ^ *state) >> 27), turn = (uint32_t)(*state >> 59);
    return word >> turn | word << (-turn & 31);
}

uint32_t random_below(uint64_t *state, uint32_t bound) {
    return (uint32_t)((uint64_t)next_random(state) * bound >> 32);
}

double random_between(uint64_t *state, double lo, double hi) {
    return lo + (hi - lo) * next_random(state) * 0x1p-32;
}

uint64_t hash_bytes(const void *data, size_t bytes) {
    uint64_t hash = 0xCBF29CE484222325u;
    for (size_t i = 0; i < bytes; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001B3u;
    return hash;
}

void filter_tests(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
}
