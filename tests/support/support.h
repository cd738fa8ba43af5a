/* What the test programs share. They use the library only through its public header. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <trispawn.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <cmocka.h>

#define assert_ok(context, call)                                                                   \
    do {                                                                                           \
        if ((call) != TRISPAWN_OK)                                                                 \
            fail_msg("%s: %s", #call, trispawn_last_error(context));                               \
    } while (0)

/* The call must fail with `status`, and its message must contain `words`. */
#define assert_refused(context, call, status, words)                                               \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        assert_contains(trispawn_last_error(context), words);                                      \
    } while (0)

void assert_contains(const char *text, const char *words);

/* Skips the test where the processor lacks `simd`. */
trispawn_context *cpu_context(uint32_t threads, trispawn_simd simd);

/* Skips the test where there is no GPU, or fails it if TRISPAWN_REQUIRE_GPU is set. */
trispawn_context *gpu_context(void);

/* Registers a test twice, as NAME_cpu and NAME_gpu. It starts with context_for(state). */
#define test_on_both(test)                                                                         \
    {#test "_cpu", test, NULL, NULL, NULL}, {                                                      \
#test "_gpu", test, NULL, NULL, (void *)"gpu"                                              \
    }
trispawn_context *context_for(void **state);
trispawn_memory memory_for(void **state);

/* A seeded generator for property tests, unrelated to the library's. */
uint32_t next_random(uint64_t *state);
uint32_t random_below(uint64_t *state, uint32_t bound);
double random_between(uint64_t *state, double lo, double hi);

/* 64-bit FNV-1a, for pinned results. */
uint64_t hash_bytes(const void *data, size_t bytes);

/* Makes the program run only the tests that match its first argument, such as '*_gpu'. */
void filter_tests(int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
