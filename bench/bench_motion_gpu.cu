/* Motion and layers on the GPU, beside cudaMemset and our own still, single scenes. */
#include "support/motion.h"

/* The CPU spawns the first and the last of them again. */
static void check_ends(trispawn_context *gpu, trispawn_spawn_desc scene,
                       const trispawn_particles &spawned) {
    trispawn_context *cpu = open_context(TRISPAWN_DEVICE_CPU);
    trispawn_particles host = TRISPAWN_PARTICLES_INIT;
    Buffer arrays;
    host.count = scene.count = 1 << 16;
    check(cpu, trispawn_alloc_for_scene(cpu, &scene, &host, &arrays));
    auto require_equal = [&](const void *wanted, const void *on_gpu, size_t each) {
        std::vector<uint8_t> found(each * host.count);
        check(gpu, trispawn_copy(gpu, found.data(), TRISPAWN_MEMORY_HOST,
                                 static_cast<const uint8_t *>(on_gpu) + each * scene.first,
                                 TRISPAWN_MEMORY_DEVICE, found.size()));
        require(!std::memcmp(wanted, found.data(), found.size()), "the GPU's particles differ");
    };
    for (uint64_t first : {uint64_t{0}, spawned.count - host.count}) {
        scene.first = first;
        check(cpu, trispawn_spawn(cpu, &scene, &host));
        require_equal(host.color, spawned.color, 3);
        for (size_t i = 0; trispawn_attribute_at(i); i++)
            if (const float *wanted = *trispawn_array_of(&host, trispawn_attribute_at(i)))
                require_equal(wanted, *trispawn_array_of(&spawned, trispawn_attribute_at(i)), 4);
    }
    trispawn_context_destroy(cpu);
}

static void bench_spawning(trispawn_context *gpu) {
    trispawn_spawn_desc scene = set_moving(DUST.desc());
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    Buffer arrays;
    scene.life = trispawn_uniform(32, 64);
    particles.count = scene.count = 1 << 26;
    particles.memory = TRISPAWN_MEMORY_DEVICE;
    check(gpu, trispawn_alloc_for_scene(gpu, &scene, &particles, &arrays));
    size_t each = 3;
    for (size_t i = 0; trispawn_attribute_at(i); i++)
        each += trispawn_scene_has(&scene, trispawn_attribute_at(i)) ? sizeof(float) : 0;
    double limit = gpu_ms([&] { check(cudaMemsetAsync(arrays.data(), 0x5A, scene.count * each)); });
    auto spawn = [&] { check(gpu, trispawn_spawn(gpu, &scene, &particles)); };
    spawn();
    check_ends(gpu, scene, particles);
    report("GPU spawn with motion, 2^26", gpu_ms(spawn), "cudaMemset", limit, 0.8);
}

/* Every frame of the preset's loop at 1080p, with its bursts grown to a million particles. */
static void bench_fireworks(trispawn_context *gpu) {
    trispawn_recipe *recipe;
    check(gpu, trispawn_recipe_create(gpu, &recipe));
    check(gpu, trispawn_recipe_preset(gpu, recipe, "fireworks"));
    check(gpu, trispawn_recipe_set(gpu, recipe, "size", "1920x1080"));
    const uint32_t count = trispawn_recipe_layer_count(recipe);
    std::vector<trispawn_spawn_desc> scenes(count, TRISPAWN_SPAWN_DESC_INIT);
    std::vector<trispawn_draw_desc> looks(count, TRISPAWN_DRAW_DESC_INIT);
    std::vector<trispawn_layer> layers(count, TRISPAWN_LAYER_INIT);
    uint64_t sparks = 0;
    for (uint32_t i = 0; i < count; i++) {
        check(gpu, trispawn_recipe_resolve_layer(gpu, recipe, i, &scenes[i], &looks[i]));
        layers[i].scene = &scenes[i];
        layers[i].look = &looks[i];
        sparks += scenes[i].burst > 1 ? scenes[i].count : 0;
    }
    require(sparks > 0, "the preset has no bursts");
    for (trispawn_spawn_desc &scene : scenes) {
        uint64_t times = scene.burst > 1 ? (1000000 + sparks - 1) / sparks : 1;
        scene.count *= times;
        scene.burst *= times;
    }
    trispawn_draw_desc desc = looks[0];
    auto draw = [&](trispawn_context *context, Picture &picture) {
        check(context, trispawn_draw_layers(context, &desc, layers.data(), count, &picture.frame));
    };
    Picture picture(gpu, 1920, 1080, TRISPAWN_MEMORY_DEVICE);
    std::vector<double> times;
    for (desc.time = 0; desc.time < scenes[0].loop; desc.time++)
        times.push_back(gpu_ms([&] { draw(gpu, picture); }, 3));
    auto slowest = std::max_element(times.begin(), times.end());

    trispawn_context *cpu = open_context(TRISPAWN_DEVICE_CPU);
    Picture wanted(cpu, 1920, 1080, TRISPAWN_MEMORY_HOST);
    desc.time = slowest - times.begin();
    draw(cpu, wanted);
    draw(gpu, picture);
    require(picture.bytes(gpu) == wanted.bytes(cpu), "the GPU's fireworks differ");
    report("GPU fireworks, the median frame", median(times), "2 ms", 2, 1);
    report("GPU fireworks, the slowest frame", *slowest, "the median frame", median(times));
    trispawn_context_destroy(cpu);
    trispawn_recipe_destroy(recipe);
}

int main() {
    trispawn_context *gpu = open_context(TRISPAWN_DEVICE_CUDA);
    if (!gpu)
        return 0;
    auto ms = [](auto work) { return gpu_ms(work); };
    bench_moving("GPU", gpu, TRISPAWN_MEMORY_DEVICE, ms);
    bench_flow("GPU", gpu, TRISPAWN_MEMORY_DEVICE, ms, 1 / 1.3);
    for (const Scene &scene : {HD, DUST, DENSE})
        bench_layers("GPU", gpu, TRISPAWN_MEMORY_DEVICE, scene, ms);
    bench_fireworks(gpu);
    bench_spawning(gpu); /* last: kernels run slower for a while after gigabytes are freed */
    trispawn_context_destroy(gpu);
}
