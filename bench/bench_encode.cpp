// PNG on the CPU, beside stb_image_write as it comes, which gets the peers' compiler flags.
#include "support/encoding.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#include <stb/stb_image_write.h>

static void compare(trispawn_context *one, trispawn_context *all, const Scene &scene,
                    trispawn_rule rule, double target, bool no_larger) {
    Pictures pictures(all, scene, rule, TRISPAWN_MEMORY_HOST, 1);
    const trispawn_frame &frame = pictures.frame;
    size_t runs_bytes = proven_file(all, frame, TRISPAWN_ENCODER_RUNS).size();
    size_t stb_bytes = proven_file(one, frame, TRISPAWN_ENCODER_STB).size();
    int stock_bytes = 0;
    double stock_ms = host_ms(
        [&] {
            free(stbi_write_png_to_mem(frame.pixels, 0, int(frame.width), int(frame.height), 3,
                                       &stock_bytes));
        },
        3);
    auto row = [&](const char *what, trispawn_context *context, trispawn_encoder encoder,
                   double goal) {
        report((label(scene, rule) + what).c_str(),
               host_ms([&] { encode(context, frame, encoder); }), "stock stb", stock_ms, goal);
    };
    row(", runs, 1 thread", one, TRISPAWN_ENCODER_RUNS, target);
    row(", runs, all threads", all, TRISPAWN_ENCODER_RUNS, 0);
    row(", stb on libdeflate", one, TRISPAWN_ENCODER_STB, 0);
    const char *verdict =
        runs_bytes <= size_t(stock_bytes) ? "  target 1: met" : "  target 1: MISSED";
    std::printf("  size: stock %.3f MB; stb on libdeflate %.2f of that; runs %.2f%s\n",
                stock_bytes / 1e6, double(stb_bytes) / stock_bytes,
                double(runs_bytes) / stock_bytes, no_larger ? verdict : "");
}

// Films are full of such frames. Stock stb's file is several times larger than either.
static void compare_nearly_blank(trispawn_context *one, trispawn_rule rule) {
    Pictures pictures(one, BLANK, rule, TRISPAWN_MEMORY_HOST, 1);
    size_t runs_bytes = proven_file(one, pictures.frame, TRISPAWN_ENCODER_RUNS).size();
    size_t stb_bytes = proven_file(one, pictures.frame, TRISPAWN_ENCODER_STB).size();
    report((label(BLANK, rule) + ", runs, 1 thread").c_str(),
           host_ms([&] { encode(one, pictures.frame, TRISPAWN_ENCODER_RUNS); }),
           "stb on libdeflate",
           host_ms([&] { encode(one, pictures.frame, TRISPAWN_ENCODER_STB); }));
    std::printf("  size: stb on libdeflate %zu bytes; runs %.2f of that  target 1.5: %s\n",
                stb_bytes, double(runs_bytes) / double(stb_bytes),
                2 * runs_bytes <= 3 * stb_bytes ? "met" : "MISSED");
}

int main() {
    trispawn_context *one = open_context(TRISPAWN_DEVICE_CPU, 1);
    trispawn_context *all = open_context(TRISPAWN_DEVICE_CPU);
    std::printf("PNG on the CPU, which has %u threads\n", trispawn_thread_count(all));
    for (trispawn_rule rule : SHARP_AND_SMOOTH) {
        double target = rule == TRISPAWN_RULE_SHARP ? 15 : 0;
        compare(one, all, CLASSIC, rule, 0, false);
        compare(one, all, HD, rule, target, true);
        compare(one, all, DENSE, rule, target, true);
        compare(one, all, DUST, rule, 0, true);
        compare(one, all, HAZE, rule, 0, false);
        compare_nearly_blank(one, rule);
    }
    compare(one, all, HD, TRISPAWN_RULE_IDS, 0, false);
    trispawn_context_destroy(one);
    trispawn_context_destroy(all);
}
