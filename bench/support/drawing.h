/* What the drawing benchmarks share: a scene's arrays and frame, and the awkward inputs. */
#ifndef BENCH_DRAWING_H
#define BENCH_DRAWING_H

#include <cmath>
#include <cstring>
#include <random>
#include <string>

#include "bench.h"

constexpr Scene DENSE_OPAQUE{"dense 0.3..1.8", 1000000, 3840, 2160, {10, 60}, {0.3f, 1.8f}};

/* With an argument, a program runs only the parts whose names contain it. */
inline bool chosen(int argc, char **argv, const std::string &name) {
    return argc < 2 || name.find(argv[1]) != std::string::npos;
}

/* Owns what the library allocates. */
class Buffer {
  public:
    Buffer() = default;
    Buffer(const Buffer &) = delete;
    Buffer &operator=(const Buffer &) = delete;
    ~Buffer() {
        trispawn_buffer_destroy(buffer);
    }
    trispawn_buffer **operator&() {
        return &buffer;
    } // NOLINT(google-runtime-operator)
    void *data() const {
        return trispawn_buffer_data(buffer);
    }

  private:
    trispawn_buffer *buffer = nullptr;
};

struct Picture {
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    Buffer memory;

    Picture(trispawn_context *context, uint32_t width, uint32_t height, trispawn_memory where) {
        frame.width = width;
        frame.height = height;
        frame.memory = where;
        check(context, trispawn_alloc_frame(context, &frame, &memory));
    }

    std::vector<uint8_t> bytes(trispawn_context *context) const {
        std::vector<uint8_t> copy((size_t)frame.width * frame.height * 3);
        check(context, trispawn_copy(context, copy.data(), TRISPAWN_MEMORY_HOST, frame.pixels,
                                     frame.memory, copy.size()));
        return copy;
    }
};

/* A spawned scene, ready to be drawn. */
struct Drawing : Picture {
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    Buffer arrays;

    Drawing(trispawn_context *context, const Scene &scene, trispawn_memory where)
        : Picture(context, scene.width, scene.height, where) {
        trispawn_spawn_desc desc = scene.desc();
        particles.count = scene.count;
        particles.memory = where;
        check(context, trispawn_alloc_particles(context, &particles, &arrays));
        check(context, trispawn_spawn(context, &desc, &particles));
    }

    void draw(trispawn_context *context, trispawn_rule rule) const {
        trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
        desc.rule = rule;
        check(context, trispawn_draw_particles(context, &desc, &particles, &frame));
    }
};

inline double mean_difference(const std::vector<uint8_t> &a, const std::vector<uint8_t> &b) {
    double sum = 0;
    for (size_t i = 0; i < a.size(); i++)
        sum += std::abs(a[i] - b[i]);
    return sum / (double)a.size();
}

/* Triangles from a random point to one `length` px away, with a third corner `breadth` px aside. */
struct Awkward {
    const char *name;
    uint64_t count;
    uint32_t width, height;
    float spread; /* of the centres, as a share of the frame */
    float length, breadth, opacity;
};

constexpr Awkward AWKWARD[] = {
    {"on one pixel", 1000000, 3840, 2160, 0, 1.5f, 1.5f, 0.5f},
    {"on one pixel, faint", 1000000, 3840, 2160, 0, 1.5f, 1.5f, 1e-6f},
    {"each covers the frame", 10000, 3840, 2160, 1, 40000, 40000, 0.05f},
    {"long slivers", 10000, 3840, 2160, 1, 4000, 1, 0.5f},
    {"opacity 0", 1000000, 3840, 2160, 1, 60, 60, 0},
    {"32768x1 frame", 1000000, 32768, 1, 1, 4, 4, 0.05f},
};

inline std::vector<float> corners_and_opacity(const Awkward &input, uint64_t count) {
    std::vector<float> floats(7 * count, input.opacity);
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): the same input on every run
    std::uniform_real_distribution<float> centred(-0.5f, 0.5f);
    for (uint64_t i = 0; i < count; i++) {
        float x = (0.5f + input.spread * centred(random)) * (float)input.width + 0.5f;
        float y = (0.5f + input.spread * centred(random)) * (float)input.height + 0.5f;
        float angle = 6.2831853f * centred(random), dx = std::cos(angle), dy = std::sin(angle);
        const float along[3] = {-input.length / 2, input.length / 2, 0};
        const float aside[3] = {-input.breadth / 3, -input.breadth / 3, 2 * input.breadth / 3};
        for (size_t k = 0; k < 3; k++) {
            floats[6 * i + 2 * k] = x + along[k] * dx - aside[k] * dy;
            floats[6 * i + 2 * k + 1] = y + along[k] * dy + aside[k] * dx;
        }
    }
    return floats;
}

/* Prints the time of `work` on a fresh context, and how much `used_mb` grew by. */
template <class Used, class Work>
void time_and_memory(const std::string &name, trispawn_device device, Used used_mb, Work work) {
    trispawn_context *context = open_context(device);
    double before = used_mb();
    auto run = [&] {
        check(context, work(context));
        check(context, trispawn_wait(context));
    };
    run();
    double ms = host_ms(run, 3);
    std::printf("%-52s %10.3f ms %8.1f MB\n", name.c_str(), ms, used_mb() - before);
    std::fflush(stdout);
    trispawn_context_destroy(context);
}

/* The smooth rule on inputs that could be slow, and on very large scenes. */
template <class Used>
void bench_awkward(trispawn_context *context, trispawn_device device, Used used_mb) {
    trispawn_memory where =
        device == TRISPAWN_DEVICE_CPU ? TRISPAWN_MEMORY_HOST : TRISPAWN_MEMORY_DEVICE;
    for (const Awkward &input : AWKWARD)
        for (uint64_t count : {input.count, 10 * input.count}) {
            Picture picture(context, input.width, input.height, where);
            Buffer arrays;
            std::vector<float> floats = corners_and_opacity(input, count);
            check(context, trispawn_alloc(context, where, floats.size() * 4, &arrays));
            check(context, trispawn_copy(context, arrays.data(), where, floats.data(),
                                         TRISPAWN_MEMORY_HOST, floats.size() * 4));
            trispawn_triangles triangles = TRISPAWN_TRIANGLES_INIT;
            triangles.count = count;
            triangles.memory = where;
            triangles.corners = static_cast<float *>(arrays.data());
            triangles.opacity = triangles.corners + 6 * count;
            time_and_memory(std::to_string(count) + " " + input.name, device, used_mb,
                            [&](trispawn_context *fresh) {
                                return trispawn_draw_triangles(fresh, nullptr, &triangles,
                                                               &picture.frame);
                            });
            std::vector<uint8_t> bytes = picture.bytes(context);
            require((*std::max_element(bytes.begin(), bytes.end()) > 0) == (input.opacity > 0),
                    input.name);
        }
    for (Scene scene :
         {Scene{"a billion at 3840x2160", 1000000000, 3840, 2160, {10, 60}, {0.3f, 1.8f}},
          Scene{"a billion at 16384x16384", 1000000000, 16384, 16384, {10, 60}, {0.3f, 1.8f}}}) {
        Picture picture(context, scene.width, scene.height, where);
        trispawn_spawn_desc desc = scene.desc();
        time_and_memory(scene.name, device, used_mb, [&](trispawn_context *fresh) {
            return trispawn_render(fresh, &desc, nullptr, &picture.frame);
        });
    }
}

#endif
