/* Every allocation of every job fails in turn, and warm calls allocate nothing. */
#include <stdlib.h>
#include <string.h>

#include "support/jobs.h"
#include "support/support.h"
#include "support/watch.h"

static trispawn_status open_context(trispawn_device device, trispawn_context **context) {
    trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
    desc.device = device;
    desc.threads = 3;
    return trispawn_context_create(&desc, context);
}

static int complaints;

static void expect(bool holds, const job *which, size_t nth, const char *what) {
    if (holds)
        return;
    print_error("%s, allocation %zu: %s\n", which->name, nth, what);
    complaints++;
}

/* Returns false if the job has no allocation `nth`. */
static bool fail_one(const job *which, trispawn_device device, workbench *bench, uint64_t expected,
                     size_t nth, bool and_later) {
    size_t held = watch_held();
    uint64_t hash = 0;
    trispawn_context *context;
    assert_ok(context, open_context(device, &context));
    watch_fail(nth, and_later);
    trispawn_status status = run_job(which, context, bench, &hash);
    bool reached = watch_attempts() >= nth;
    watch_fail(0, false);

    /* A file that cannot be opened for want of memory may count as either kind of failure. */
    const char *message = trispawn_last_error(context);
    bool reported = status == TRISPAWN_ERROR_MEMORY || status == TRISPAWN_ERROR_FILE;
    if (status == TRISPAWN_OK)
        expect(hash == expected, which, nth, "success, with a wrong result");
    else
        expect(reported && strstr(message, "memory"), which, nth, message);
    expect(run_job(which, context, bench, &hash) == TRISPAWN_OK && hash == expected, which, nth,
           "the context no longer gives the right result");
    trispawn_context_destroy(context);
    expect(watch_held() == held, which, nth, "a leak");
    return reached;
}

/* Calls `test` for each job, with a context that has run it once, and the hash from that run. */
typedef void job_test(const job *which, trispawn_context *warm, trispawn_device device,
                      workbench *bench, uint64_t expected);

static void for_each_job(void **state, trispawn_memory memory, job_test *test) {
    if (getenv("TRISPAWN_SMALL"))
        skip();
    watch_fail(0, false);
    complaints = 0;
    trispawn_context *context = context_for(state);
    trispawn_device device = *state ? TRISPAWN_DEVICE_CUDA : TRISPAWN_DEVICE_CPU;
    workbench *bench = workbench_create(context, memory);
    for (const job *which = JOBS; which < JOBS + JOB_COUNT; which++) {
        uint64_t expected;
        trispawn_status status = run_job(which, context, bench, &expected);
        if (status == TRISPAWN_OK)
            test(which, context, device, bench, expected);
        else /* A build without the toolkit has no MTGP32. */
            expect(status == TRISPAWN_ERROR_UNAVAILABLE, which, 0, trispawn_last_error(context));
    }
    workbench_destroy(bench);
    trispawn_context_destroy(context);
    assert_int_equal(complaints, 0);
}

static size_t failures_made;

static void fail_each(const job *which, trispawn_context *warm, trispawn_device device,
                      workbench *bench, uint64_t expected) {
    (void)warm;
    for (int and_later = 0; and_later < 2; and_later++)
        for (size_t nth = 1; fail_one(which, device, bench, expected, nth, and_later); nth++)
            failures_made++;
}

static void fail_all(void **state, trispawn_memory memory) {
    failures_made = 0;
    for_each_job(state, memory, fail_each);
    print_message("%zu failures made\n", failures_made);
    assert_true(failures_made > 2 * JOB_COUNT);
}

static void every_allocation_may_fail(void **state) {
    fail_all(state, memory_for(state));
}

static void every_allocation_for_host_arrays_may_fail_gpu(void **state) {
    *state = "gpu";
    fail_all(state, TRISPAWN_MEMORY_HOST);
}

static void creating_a_context_may_fail(void **state) {
    trispawn_context_destroy(context_for(state));
    size_t held = watch_held(), nth = 0;
    trispawn_status status;
    do {
        trispawn_context *context;
        watch_fail(++nth, false);
        status = open_context(*state ? TRISPAWN_DEVICE_CUDA : TRISPAWN_DEVICE_CPU, &context);
        if (status != TRISPAWN_OK) {
            assert_refused(context, status, TRISPAWN_ERROR_MEMORY, "memory");
            assert_int_not_equal(trispawn_wait(context), TRISPAWN_OK);
        }
        trispawn_context_destroy(context);
        assert_int_equal(watch_held(), held);
    } while (status != TRISPAWN_OK);
    watch_fail(0, false);
    assert_true(nth > 1);
}

static void repeat(const job *which, trispawn_context *warm, trispawn_device device,
                   workbench *bench, uint64_t expected) {
    (void)device;
    uint64_t hash = 0;
    watch_fail(0, false);
    expect(run_job(which, warm, bench, &hash) == TRISPAWN_OK && hash == expected, which, 0,
           "a second run differs");
    expect(which->makes_objects || watch_attempts() == 0, which, watch_attempts(),
           "made by a warm call");
}

static void warm_calls_allocate_nothing(void **state) {
    for_each_job(state, memory_for(state), repeat);
}

static void warm_calls_on_host_arrays_allocate_nothing_gpu(void **state) {
    *state = "gpu";
    for_each_job(state, TRISPAWN_MEMORY_HOST, repeat);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(creating_a_context_may_fail),
        test_on_both(every_allocation_may_fail),
        cmocka_unit_test(every_allocation_for_host_arrays_may_fail_gpu),
        test_on_both(warm_calls_allocate_nothing),
        cmocka_unit_test(warm_calls_on_host_arrays_allocate_nothing_gpu),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
