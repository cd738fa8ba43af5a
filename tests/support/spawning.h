/* Spawning and filling in either memory, with the results brought back as vectors. C++ only. */
#ifndef TESTS_SPAWNING_H
#define TESTS_SPAWNING_H

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <vector>

#include "support.h"

enum { X, Y, RADIUS, ANGLE, VELOCITY, OPACITY, ATTRIBUTES };

template <class T> bool same_bytes(const std::vector<T> &a, const std::vector<T> &b) {
    return a.size() == b.size() && (a.empty() || !memcmp(a.data(), b.data(), a.size() * sizeof(T)));
}

/* Particles on the host. */
struct Swarm {
    std::array<std::vector<float>, ATTRIBUTES> floats;
    std::vector<uint8_t> color;

    explicit Swarm(size_t count) : color(3 * count) {
        floats.fill(std::vector<float>(count));
    }
    const std::vector<float> &operator[](int attribute) const {
        return floats[attribute];
    }
    uint32_t rgb(size_t i) const {
        return color[3 * i] << 16 | color[3 * i + 1] << 8 | color[3 * i + 2];
    }
    trispawn_particles view() {
        return {sizeof(trispawn_particles),
                color.size() / 3,
                TRISPAWN_MEMORY_HOST,
                floats[X].data(),
                floats[Y].data(),
                floats[RADIUS].data(),
                floats[ANGLE].data(),
                floats[VELOCITY].data(),
                floats[OPACITY].data(),
                color.data(),
                3};
    }
    Swarm slice(size_t first, size_t count) const {
        Swarm part(count);
        for (int a = 0; a < ATTRIBUTES; a++)
            std::copy_n(floats[a].data() + first, count, part.floats[a].data());
        std::copy_n(color.data() + 3 * first, 3 * count, part.color.data());
        return part;
    }
    bool operator==(const Swarm &other) const {
        return std::equal(floats.begin(), floats.end(), other.floats.begin(), same_bytes<float>) &&
               color == other.color;
    }
};

/* A context and a memory to work in, and the buffers and pictures that a test makes there. */
struct Rig {
    trispawn_context *context;
    trispawn_memory memory;
    std::vector<trispawn_buffer *> buffers;
    std::vector<trispawn_picture *> pictures;

    Rig(trispawn_context *owned, trispawn_memory where) : context(owned), memory(where) {}
    explicit Rig(void **state) : Rig(context_for(state), memory_for(state)) {}
    Rig(const Rig &) = delete;
    ~Rig() {
        std::for_each(buffers.begin(), buffers.end(), trispawn_buffer_destroy);
        std::for_each(pictures.begin(), pictures.end(), trispawn_picture_destroy);
        trispawn_context_destroy(context);
    }

    trispawn_buffer **owner() {
        return &buffers.emplace_back();
    }

    template <class T> T *upload(const std::vector<T> &values) {
        assert_ok(context, trispawn_alloc(context, memory, values.size() * sizeof(T), owner()));
        void *data = trispawn_buffer_data(buffers.back());
        assert_ok(context, trispawn_copy(context, data, memory, values.data(), TRISPAWN_MEMORY_HOST,
                                         values.size() * sizeof(T)));
        return static_cast<T *>(data);
    }

    template <class T> std::vector<T> download(const void *data, size_t count) {
        std::vector<T> values(count);
        assert_ok(context, trispawn_copy(context, values.data(), TRISPAWN_MEMORY_HOST, data, memory,
                                         count * sizeof(T)));
        return values;
    }

    trispawn_particles particles(uint64_t count) {
        trispawn_particles made = TRISPAWN_PARTICLES_INIT;
        made.count = count;
        made.memory = memory;
        assert_ok(context, trispawn_alloc_particles(context, &made, owner()));
        return made;
    }

    trispawn_states states(trispawn_generator generator, uint64_t count) {
        trispawn_states made = TRISPAWN_STATES_INIT;
        made.generator = generator;
        made.count = count;
        made.memory = memory;
        assert_ok(context, trispawn_alloc_states(context, &made, owner()));
        return made;
    }

    Swarm download(const trispawn_particles &from) {
        Swarm swarm(from.count);
        trispawn_particles to = swarm.view();
        assert_ok(context, trispawn_copy_particles(context, &to, &from));
        return swarm;
    }

    Swarm spawn(const trispawn_spawn_desc &desc) {
        trispawn_particles made = particles(desc.count);
        assert_ok(context, trispawn_spawn(context, &desc, &made));
        Swarm swarm = download(made);
        free_last();
        return swarm;
    }

    trispawn_array array(void *data, trispawn_element element, uint64_t columns, uint64_t rows = 1,
                         size_t pitch = 0) const {
        return {sizeof(trispawn_array), data, memory, element, columns, rows, pitch};
    }

    template <class T>
    std::vector<T> fill(const trispawn_fill_desc &desc, trispawn_element element, size_t count) {
        trispawn_array target = array(upload(std::vector<T>(count)), element, count);
        assert_ok(context, trispawn_fill(context, &desc, &target));
        std::vector<T> values = download<T>(target.data, count);
        free_last();
        return values;
    }

    /* From pixels written 0xRRGGBBAA. */
    const trispawn_picture *picture(uint32_t width, std::vector<uint32_t> pixels) {
        for (uint32_t &pixel : pixels)
            pixel = __builtin_bswap32(pixel);
        trispawn_frame frame = TRISPAWN_FRAME_INIT;
        frame.width = width;
        frame.height = pixels.size() / width;
        frame.channels = 4;
        frame.pixels = reinterpret_cast<uint8_t *>(pixels.data());
        assert_ok(context, trispawn_picture_create(context, &frame, &pictures.emplace_back()));
        return pictures.back();
    }

    void free_last() {
        trispawn_buffer_destroy(buffers.back());
        buffers.pop_back();
    }
};

inline trispawn_spawn_desc scene_of(uint64_t count,
                                    trispawn_generator generator = TRISPAWN_GENERATOR_PHILOX) {
    trispawn_spawn_desc desc = TRISPAWN_SPAWN_DESC_INIT;
    desc.count = count;
    desc.generator = generator;
    desc.seed = 7;
    return desc;
}

inline trispawn_fill_desc fill_of(trispawn_generator generator = TRISPAWN_GENERATOR_PHILOX,
                                  uint64_t offset = 0) {
    trispawn_fill_desc desc = TRISPAWN_FILL_DESC_INIT;
    desc.generator = generator;
    desc.offset = offset;
    desc.seed = 7;
    return desc;
}

constexpr trispawn_generator SCENE_GENERATORS[] = {TRISPAWN_GENERATOR_PHILOX,
                                                   TRISPAWN_GENERATOR_XORWOW};

/* One of each kind. */
constexpr trispawn_distribution DISTRIBUTIONS[] = {
    {TRISPAWN_DISTRIBUTION_UNIFORM, {-3.3f, 7.1f}},
    {TRISPAWN_DISTRIBUTION_NORMAL, {3, 1.7f}},
    {TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL, {1, 2, -0.5f, 9}},
    {TRISPAWN_DISTRIBUTION_LOGNORMAL, {1, 0.8f}},
    {TRISPAWN_DISTRIBUTION_EXPONENTIAL, {4}},
    {TRISPAWN_DISTRIBUTION_POWER, {2, 300, 3}}};

/* Scene `number` of 12, which between them use every distribution, emitter and colouring. */
inline trispawn_spawn_desc varied_scene(Rig &rig, unsigned number, uint64_t count) {
    static const uint32_t stops[] = {0x102030, 0xFF8000, 0x00C0FF, 0xFFFFFF, 0x7F007F};
    static const float shapes[][4] = {
        {}, {320, 240, 200}, {9, -4, 50, 60}, {0, 9, 600, -7}, {31, 7, 0.6f}, {}};
    const trispawn_picture *picture =
        rig.picture(3, {0xFF0000FF, 0x000000FF, 0x20FF4080, 0xFFFFFF00, 0x0000FFFF, 0x808080FF});
    trispawn_spawn_desc desc = scene_of(count, SCENE_GENERATORS[number / 6]);
    desc.scaling = TRISPAWN_SCALING_STRETCH;
    unsigned turn = number + number / 6;
    for (trispawn_distribution *attribute :
         {&desc.x, &desc.y, &desc.radius, &desc.angle, &desc.velocity, &desc.opacity})
        *attribute = DISTRIBUTIONS[turn++ % 6];
    desc.scene = number;
    desc.first = 1000003ull * number * number * number;
    desc.emitter = {trispawn_emitter_kind(number % 6), {}, picture};
    std::copy_n(shapes[number % 6], 4, desc.emitter.args);
    desc.coloring = {trispawn_coloring_kind(number % 4), trispawn_along(number / 3), 5, stops,
                     picture};
    return desc;
}

/* Skips a case that would take minutes under compute-sanitizer. */
inline void skip_if_small() {
    if (getenv("TRISPAWN_SMALL"))
        skip();
}

/* Kolmogorov's statistic times sqrt(n). It passes 2 once in 1,500 samples of the right CDF. */
template <class T, class Cdf> double misfit(std::vector<T> values, Cdf cdf) {
    std::sort(values.begin(), values.end());
    double worst = 0, n = double(values.size());
    for (size_t i = 0; i < values.size(); i++)
        worst = std::max(worst, std::fabs(cdf(values[i]) - (double(i) + 0.5) / n));
    return worst * std::sqrt(n);
}

#endif
