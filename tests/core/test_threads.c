/* Threads with a context each, and the workers of one. CI runs this under ThreadSanitizer too. */
#include <pthread.h>
#include <stdlib.h>

#include "support/canvas.h"
#include "support/jobs.h"

enum { THREADS = 8, MAX_JOBS = 64 };

typedef struct runner {
    trispawn_context_desc desc;
    workbench *bench;
    size_t first_job;
    trispawn_status statuses[MAX_JOBS];
    uint64_t hashes[MAX_JOBS];
} runner;

static void *run_all(void *argument) {
    runner *own = argument;
    trispawn_context *context;
    (void)trispawn_context_create(&own->desc, &context); /* a failure shows in every job */
    (void)trispawn_set_stream(context, TRISPAWN_STREAM_PER_THREAD);
    for (size_t step = 0; step < JOB_COUNT; step++) {
        size_t i = (own->first_job + step) % JOB_COUNT;
        own->statuses[i] = run_job(&JOBS[i], context, own->bench, &own->hashes[i]);
    }
    trispawn_context_destroy(context);
    return NULL;
}

static void eight_threads_get_what_one_does(void **state) {
    skip_if_small();
    assert_true(JOB_COUNT <= MAX_JOBS);
    trispawn_context *context = context_for(state);
    runner runners[THREADS + 1], *alone = &runners[THREADS];
    for (size_t i = 0; i <= THREADS; i++) {
        /* Pairs of threads do the same job at the same time, and each context has workers. */
        runners[i] = (runner){.desc = TRISPAWN_CONTEXT_DESC_INIT, .first_job = i / 2 * 9};
        runners[i].desc.device = *state ? TRISPAWN_DEVICE_CUDA : TRISPAWN_DEVICE_CPU;
        runners[i].desc.threads = 1 + i % 4;
        runners[i].bench = workbench_create(context, memory_for(state));
    }
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_all, &runners[i]), 0);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    run_all(alone);

    int differences = 0;
    for (size_t i = 0; i < JOB_COUNT; i++) {
        /* A build without the toolkit has no MTGP32. */
        if (i == 0 || alone->statuses[i] != TRISPAWN_ERROR_UNAVAILABLE)
            assert_int_equal(alone->statuses[i], TRISPAWN_OK);
        for (const runner *other = runners; other < alone; other++)
            if (other->statuses[i] != alone->statuses[i] || other->hashes[i] != alone->hashes[i]) {
                print_error("%s differs in thread %td, with status %d\n", JOBS[i].name,
                            other - runners, (int)other->statuses[i]);
                differences++;
            }
    }
    for (size_t i = 0; i <= THREADS; i++)
        workbench_destroy(runners[i].bench);
    trispawn_context_destroy(context);
    assert_int_equal(differences, 0);
}

/* Wide frames with fewer stripes of 32 rows than there are threads, as many, and more. */
static void workers_share_a_stripe(void **state) {
    (void)state;
    skip_if_small();
    const uint32_t heights[] = {1, 90, 160, 290};
    trispawn_context *contexts[] = {cpu_context(1, TRISPAWN_SIMD_AUTO),
                                    cpu_context(5, TRISPAWN_SIMD_AUTO)};
    for (size_t round = 0; round < 16; round++) {
        trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
        trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
        desc.rule = round / 4 % 2 ? TRISPAWN_RULE_CIMG : TRISPAWN_RULE_SMOOTH;
        scene.seed = round;
        scene.count = round < 8 ? 500 : 20000; /* the second in several chunks */
        scene.width = 1500;
        scene.height = heights[round % 4];
        trispawn_frame frames[2];
        for (size_t i = 0; i < 2; i++) {
            frames[i] = new_frame(scene.width, scene.height, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
            assert_ok(contexts[i], trispawn_render(contexts[i], &scene, &desc, &frames[i]));
        }
        assert_memory_equal(frames[0].pixels, frames[1].pixels, frames[0].frame_pitch);
        free(frames[0].pixels);
        free(frames[1].pixels);
    }
    trispawn_context_destroy(contexts[0]);
    trispawn_context_destroy(contexts[1]);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(eight_threads_get_what_one_does),
        cmocka_unit_test(workers_share_a_stripe),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
