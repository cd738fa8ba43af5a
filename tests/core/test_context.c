#include <stdlib.h>
#include <string.h>

#include "support/support.h"

static void bad_requests_are_named(void **state) {
    (void)state;
    trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
    trispawn_context *context;
    desc.threads = TRISPAWN_MAX_THREADS + 1;
    assert_refused(context, trispawn_context_create(&desc, &context), TRISPAWN_ERROR_INVALID,
                   "threads is 1025");
    assert_refused(context, trispawn_wait(context), TRISPAWN_ERROR_INVALID, "threads is 1025");
    trispawn_context_destroy(context);

    memset(&desc, 0, sizeof desc);
    assert_refused(context, trispawn_context_create(&desc, &context), TRISPAWN_ERROR_INVALID,
                   "_INIT");
    trispawn_context_destroy(context);
}

static void a_struct_of_another_size_is_refused(void **state) {
    (void)state;
    trispawn_context_desc desc;
    memset(&desc, 0xFF, sizeof desc);
    trispawn_context_desc_init(&desc, offsetof(trispawn_context_desc, threads));
    assert_int_equal(desc.threads, UINT32_MAX);
    trispawn_context *context;
    trispawn_status status = trispawn_context_create(&desc, &context);
    assert_refused(context, status, TRISPAWN_ERROR_INVALID, "context_desc.size is 16");
    trispawn_context_destroy(context);
}

static void frames_are_copied_across_pitches(void **state) {
    trispawn_context *context = context_for(state);
    uint8_t pixels[2][3][4][5], copied[2][3][4][7];
    for (size_t i = 0; i < sizeof pixels; i++)
        ((uint8_t *)pixels)[i] = (uint8_t)i;
    memset(copied, 0xEE, sizeof copied);
    trispawn_frame from = TRISPAWN_FRAME_INIT;
    from.width = 5;
    from.height = 4;
    from.count = 2;
    from.layout = TRISPAWN_LAYOUT_PLANAR;
    trispawn_frame middle = from, to = from;
    from.pixels = &pixels[0][0][0][0];
    to.pixels = &copied[0][0][0][0];
    to.row_pitch = 7;
    middle.memory = memory_for(state);
    middle.row_pitch = 32;
    trispawn_buffer *buffer;
    assert_ok(context, trispawn_alloc_frame(context, &middle, &buffer));
    assert_ok(context, trispawn_copy_frame(context, &middle, &from));
    assert_ok(context, trispawn_copy_frame(context, &to, &middle));
    for (size_t row = 0; row < 24; row++) {
        assert_memory_equal(to.pixels + 7 * row, from.pixels + 5 * row, 5);
        assert_memory_equal(to.pixels + 7 * row + 5, "\xEE\xEE", 2);
    }
    trispawn_buffer_destroy(buffer);
    trispawn_context_destroy(context);
}

static void pointers_of_the_wrong_kind_are_refused_gpu(void **state) {
    (void)state;
    const trispawn_memory host = TRISPAWN_MEMORY_HOST, device = TRISPAWN_MEMORY_DEVICE;
    trispawn_context *context = gpu_context(), *cpu = cpu_context(1, TRISPAWN_SIMD_AUTO);
    trispawn_buffer *buffer;
    assert_ok(context, trispawn_alloc(context, device, 4, &buffer));
    char text[4] = "abc", back[4] = "";
    void *on_gpu = trispawn_buffer_data(buffer);
    assert_refused(context, trispawn_copy(context, back, device, text, host, 4),
                   TRISPAWN_ERROR_INVALID, "is a host pointer");
    assert_refused(cpu, trispawn_copy(cpu, on_gpu, host, text, host, 4), TRISPAWN_ERROR_INVALID,
                   "is a device pointer");
    assert_ok(context, trispawn_copy(context, on_gpu, device, text, host, 4));
    assert_ok(context, trispawn_set_stream(context, TRISPAWN_STREAM_PER_THREAD));
    assert_ok(context, trispawn_copy(context, back, host, on_gpu, device, 4));
    assert_string_equal(back, "abc");
    trispawn_buffer_destroy(buffer);
    trispawn_context_destroy(cpu);
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_requests_are_named),
        cmocka_unit_test(a_struct_of_another_size_is_refused),
        test_on_both(frames_are_copied_across_pitches),
        cmocka_unit_test(pointers_of_the_wrong_kind_are_refused_gpu),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
