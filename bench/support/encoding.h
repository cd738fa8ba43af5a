/* What the encoders' benchmarks share. */
#ifndef BENCH_ENCODING_H
#define BENCH_ENCODING_H

#include <png.h>
#include <string>

#include "bench.h"

using Bytes = std::vector<uint8_t>;

constexpr Scene BLANK{"nearly blank", 30, 1920, 1080, {3, 10}, {0.3f, 1}};
constexpr trispawn_rule SHARP_AND_SMOOTH[] = {TRISPAWN_RULE_SHARP, TRISPAWN_RULE_SMOOTH};

inline std::string label(const Scene &scene, trispawn_rule rule) {
    return std::string(scene.name) + (rule == TRISPAWN_RULE_SHARP    ? " sharp"
                                      : rule == TRISPAWN_RULE_SMOOTH ? " smooth"
                                                                     : " ids");
}

/* Scenes 0 to count - 1, drawn in memory that it owns. */
struct Pictures {
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    trispawn_buffer *buffer = nullptr;

    Pictures(trispawn_context *context, const Scene &scene, trispawn_rule rule,
             trispawn_memory memory, uint32_t count) {
        frame.width = scene.width;
        frame.height = scene.height;
        frame.memory = memory;
        frame.count = count;
        trispawn_spawn_desc spawn = scene.desc();
        trispawn_draw_desc draw = TRISPAWN_DRAW_DESC_INIT;
        draw.rule = rule;
        check(context, trispawn_alloc_frame(context, &frame, &buffer));
        check(context, trispawn_render(context, &spawn, &draw, &frame));
        check(context, trispawn_wait(context));
    }
    Pictures(const Pictures &) = delete;
    ~Pictures() {
        trispawn_buffer_destroy(buffer);
    }
};

/* Returns the size of all the files. `first`, unless it is null, gets the first one. */
inline size_t encode(trispawn_context *context, const trispawn_frame &frame,
                     trispawn_encoder encoder, Bytes *first = nullptr) {
    struct Total {
        size_t bytes;
        Bytes *first;
    } total = {0, first};
    auto receive = [](void *user, uint32_t index, const void *file, size_t bytes) {
        Total &sum = *static_cast<Total *>(user);
        const uint8_t *start = static_cast<const uint8_t *>(file);
        sum.bytes += bytes;
        if (index == 0 && sum.first)
            sum.first->assign(start, start + bytes);
        return 0;
    };
    trispawn_encode_desc desc = TRISPAWN_ENCODE_DESC_INIT;
    desc.encoder = encoder;
    check(context, trispawn_encode(context, &desc, &frame, receive, &total));
    return total.bytes;
}

/* The first file of a host frame, once libpng has read the frame's pixels back from it. */
inline Bytes proven_file(trispawn_context *context, const trispawn_frame &frame,
                         trispawn_encoder encoder) {
    Bytes file, pixels(size_t{frame.width} * frame.height * 3);
    encode(context, frame, encoder, &file);
    png_image image = {};
    image.version = PNG_IMAGE_VERSION;
    require(png_image_begin_read_from_memory(&image, file.data(), file.size()) &&
                PNG_IMAGE_SIZE(image) == pixels.size() &&
                png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr),
            "libpng refuses the file");
    require(std::equal(pixels.begin(), pixels.end(), frame.pixels), "the file has other pixels");
    return file;
}

#endif
