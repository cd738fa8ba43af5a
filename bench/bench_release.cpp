/* One CPU thread beside release 1.0, whose library TRISPAWN_RELEASE names. This is compiled against
 * that release's headers, so both libraries take the very same requests. */
#include <cstring>
#include <dlfcn.h>

#include "support/drawing.h"
#include "support/encoding.h"

#define FUNCTION_OF(library, name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))

/* One of the two libraries, with a context of its own. */
struct Side {
    void *library;
    trispawn_context *context = nullptr;

    Side(void *from, trispawn_simd simd) : library(from) {
        trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
        desc.device = TRISPAWN_DEVICE_CPU;
        desc.threads = 1;
        desc.simd = simd;
        insist(FUNCTION_OF(library, trispawn_context_create)(&desc, &context));
    }
    Side(const Side &) = delete;
    Side &operator=(const Side &) = delete;
    ~Side() {
        FUNCTION_OF(library, trispawn_context_destroy)(context);
    }

    void insist(trispawn_status status) const {
        require(status == TRISPAWN_OK, FUNCTION_OF(library, trispawn_last_error)(context));
    }
};

/* By turns, since a shared machine's speed drifts from one second to the next. */
template <class Work>
static void race(const std::string &name, const Side &ours, const Side &release, Work work,
                 double target) {
    std::vector<double> our_times, their_times;
    for (int turn = 0; turn < 5; turn++) {
        our_times.push_back(host_ms([&] { work(ours); }, 3));
        their_times.push_back(host_ms([&] { work(release); }, 3));
    }
    report(name.c_str(), median(our_times), "release 1.0", median(their_times), target);
}

static void compare_drawing(const Side &ours, const Side &release, const Scene &scene,
                            trispawn_rule rule, const char *suffix, double target) {
    Drawing drawing(ours.context, scene, TRISPAWN_MEMORY_HOST);
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    desc.rule = rule;
    auto draw = [&](const Side &side) {
        side.insist(FUNCTION_OF(side.library, trispawn_draw_particles)(
            side.context, &desc, &drawing.particles, &drawing.frame));
    };
    draw(release);
    Bytes expected = drawing.bytes(ours.context);
    memset(drawing.frame.pixels, 0, expected.size());
    draw(ours);
    require(drawing.bytes(ours.context) == expected, "the pixels differ from the release's");
    race("draw " + label(scene, rule) + suffix, ours, release, draw, target);
}

static void compare_encoding(const Side &ours, const Side &release, const Scene &scene) {
    Pictures pictures(ours.context, scene, TRISPAWN_RULE_SMOOTH, TRISPAWN_MEMORY_HOST, 1);
    size_t our_bytes = proven_file(ours.context, pictures.frame, TRISPAWN_ENCODER_RUNS).size();
    size_t bytes = 0;
    trispawn_encode_desc desc = TRISPAWN_ENCODE_DESC_INIT;
    desc.encoder = TRISPAWN_ENCODER_RUNS;
    auto receive = [](void *user, uint32_t, const void *, size_t size) {
        *static_cast<size_t *>(user) = size;
        return 0;
    };
    auto encode_on = [&](const Side &side) {
        side.insist(FUNCTION_OF(side.library, trispawn_encode)(side.context, &desc, &pictures.frame,
                                                               receive, &bytes));
    };
    race("encode " + label(scene, TRISPAWN_RULE_SMOOTH), ours, release, encode_on, 2);
    encode_on(release);
    std::printf("  size: %.3f of the release's\n", double(our_bytes) / double(bytes));
}

static void compare_spawning(const Side &ours, const Side &release) {
    Drawing drawing(ours.context, DUST, TRISPAWN_MEMORY_HOST);
    trispawn_spawn_desc desc = DUST.desc();
    auto spawn = [&](const Side &side) {
        side.insist(
            FUNCTION_OF(side.library, trispawn_spawn)(side.context, &desc, &drawing.particles));
    };
    float *x = drawing.particles.x;
    std::vector<float> expected(x, x + DUST.count);
    std::fill_n(x, DUST.count, 0.0f);
    spawn(release);
    require(std::equal(expected.begin(), expected.end(), x), "the release spawns other particles");
    race("spawn dust", ours, release, spawn, 0.97);
}

int main(int argc, char **argv) {
    const char *path = std::getenv("TRISPAWN_RELEASE");
    if (!path || !*path) {
        std::puts("skipped: TRISPAWN_RELEASE does not name the library of release 1.0");
        return 0;
    }
    /* The release's calls to its own public functions must not come to ours. */
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    require(library, dlerror());
    const Side ours(RTLD_DEFAULT, TRISPAWN_SIMD_AUTO), release(library, TRISPAWN_SIMD_AUTO);
    /* The release's headers have no name for AVX-512. */
    bool has_avx512 = trispawn_simd_in_use(ours.context) > TRISPAWN_SIMD_AVX2;
    if (chosen(argc, argv, "draw"))
        for (trispawn_rule rule : SHARP_AND_SMOOTH)
            for (const Scene &scene : {CLASSIC, HD, DUST, HAZE, DENSE, CLUMP}) {
                bool aims_higher = has_avx512 && rule == TRISPAWN_RULE_SMOOTH &&
                                   scene.name != DENSE.name && scene.name != CLUMP.name;
                compare_drawing(ours, release, scene, rule, "", aims_higher ? 1.5 : 0.97);
                if (has_avx512)
                    compare_drawing(Side(RTLD_DEFAULT, TRISPAWN_SIMD_AVX2), release, scene, rule,
                                    ", AVX2", 0.97);
            }
    if (chosen(argc, argv, "encode"))
        for (const Scene &scene : {HD, DENSE, DUST, HAZE})
            compare_encoding(ours, release, scene);
    if (chosen(argc, argv, "spawn"))
        compare_spawning(ours, release);
}
