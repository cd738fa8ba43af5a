// Fitting on many threads and on the GPU, beside one thread. The pictures are dead leaves, whose
// edges and sizes are like a photograph's. bench_fit.py measures the error on real ones.

#include "support/bench.h"

namespace {

struct Pictures {
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    std::vector<uint8_t> pixels;

    Pictures(trispawn_context *context, uint32_t width, uint32_t height, uint32_t count)
        : pixels(size_t{3} * width * height * count) {
        frame.pixels = pixels.data();
        frame.width = width;
        frame.height = height;
        frame.count = count;
        trispawn_recipe *recipe;
        trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
        trispawn_draw_desc look = TRISPAWN_DRAW_DESC_INIT;
        char size[32];
        std::snprintf(size, sizeof size, "%ux%u", width, height);
        check(context, trispawn_recipe_create(context, &recipe));
        check(context, trispawn_recipe_preset(context, recipe, "dead-leaves"));
        check(context, trispawn_recipe_set(context, recipe, "size", size));
        check(context, trispawn_recipe_resolve(context, recipe, &scene, &look, nullptr));
        check(context, trispawn_render(context, &scene, &look, &frame));
        trispawn_recipe_destroy(recipe);
    }
};

struct Fit {
    double ms;
    std::vector<float> x; // of the first picture's shapes
};

// From host pictures to host arrays, so the GPU's time includes the copies.
Fit fit(trispawn_context *context, const Pictures &pictures, uint32_t used, uint32_t count) {
    trispawn_fit_desc desc = TRISPAWN_FIT_DESC_INIT;
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    trispawn_frame frame = pictures.frame;
    trispawn_buffer *buffer;
    desc.count = count;
    frame.count = used;
    particles.count = uint64_t{count} * used;
    check(context, trispawn_alloc_for_fit(context, &desc, &particles, &buffer));
    Fit made{
        host_ms([&] { check(context, trispawn_fit(context, &desc, &frame, &particles, nullptr)); }),
        {particles.x, particles.x + count}};
    require(particles.radius[count / 2] > 0, "the fit left out most shapes");
    trispawn_buffer_destroy(buffer);
    return made;
}

void compare(const char *work, const Fit &ours, const char *peer, const Fit &theirs, double times,
             double target) {
    require(ours.x == theirs.x, "the shapes depend on the device");
    report(work, ours.ms, peer, times * theirs.ms, target);
}

} // namespace

int main() {
    trispawn_context *one = open_context(TRISPAWN_DEVICE_CPU, 1),
                     *all = open_context(TRISPAWN_DEVICE_CPU);
    trispawn_context *gpu = open_context(TRISPAWN_DEVICE_CUDA);
    const uint32_t threads = trispawn_thread_count(all), batch = gpu ? 1000 : 2 * threads;
    const Pictures hd(all, 1920, 1080, 1), small(all, 256, 256, batch), huge(all, 8660, 5774, 1);
    const Fit large = fit(one, hd, 1, 10000), usual = fit(one, hd, 1, 500),
              tiny = fit(one, small, 1, 200);
    report("1 thread: 10,000 at 1920x1080", large.ms, "10 x 1,000", 10 * fit(one, hd, 1, 1000).ms);
    report("1 thread: 500 at 50 MP", fit(one, huge, 1, 500).ms, "at 1920x1080", usual.ms);
    std::printf("%u threads\n", threads);
    compare("threads: 10,000 at 1920x1080", fit(all, hd, 1, 10000), "1 thread", large, 1,
            threads / 2.0);
    compare("threads: 500 at 1920x1080", fit(all, hd, 1, 500), "1 thread", usual, 1, 0);
    compare("threads: 2 pictures each, of 200", fit(all, small, 2 * threads, 200), "1 thread", tiny,
            2 * threads, 0);
    if (gpu) {
        compare("GPU: 10,000 at 1920x1080", fit(gpu, hd, 1, 10000), "1 thread", large, 1, 30);
        compare("GPU: 500 at 1920x1080", fit(gpu, hd, 1, 500), "1 thread", usual, 1, 0);
        const Fit many = fit(gpu, small, batch, 200);
        compare("GPU: 1,000 pictures of 200", many, "1 thread", tiny, batch, 0);
        report("GPU: 1,000 pictures of 200", many.ms, "100 a second", 10000, 1);
    }
    for (trispawn_context *context : {one, all, gpu})
        trispawn_context_destroy(context);
}
