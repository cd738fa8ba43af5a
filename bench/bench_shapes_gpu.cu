/* Shapes on the GPU, beside our own triangles of the same count and radii, and beside CImg. */
#include "support/demo_loop.h"

/* Checks the pixels against the CPU's first. */
static double our_ms(trispawn_context *gpu, trispawn_context *cpu, const Scene &scene,
                     const Kind &kind, trispawn_fill_kind fill, const trispawn_picture *sprite) {
    Shapes shapes(gpu, scene, kind, TRISPAWN_MEMORY_DEVICE),
        twin(cpu, scene, kind, TRISPAWN_MEMORY_HOST);
    shapes.look.fill = fill;
    shapes.look.fill_picture = sprite;
    twin.look = shapes.look;
    twin.draw(cpu);
    shapes.draw(gpu);
    require(shapes.bytes(gpu) == twin.bytes(cpu), "the GPU's pixels differ from the CPU's");
    return gpu_ms([&] { shapes.draw(gpu); }, 31);
}

static void beside_triangles(trispawn_context *gpu, trispawn_context *cpu, const Kind &kind) {
    static const char *const FILLS[] = {"", ", soft", ", textured"};
    trispawn_picture *sprite = waves(cpu, 256, 256);
    double triangles = our_ms(gpu, cpu, HD, TRIANGLES, TRISPAWN_FILL_FLAT, nullptr);
    for (trispawn_fill_kind fill : {TRISPAWN_FILL_FLAT, TRISPAWN_FILL_SOFT, TRISPAWN_FILL_IMAGE})
        report((std::string("GPU: hd ") + kind.name + FILLS[fill]).c_str(),
               our_ms(gpu, cpu, HD, kind, fill, sprite), "hd triangles", triangles,
               fill == TRISPAWN_FILL_FLAT ? 1 / 2.5 : 0);
    trispawn_picture_destroy(sprite);
}

/* Boxes with a sprite of 128 px, whose alpha is random. */
static void bench_sprites(trispawn_context *gpu, trispawn_context *cpu) {
    std::vector<uint32_t> noise(size_t{128} * 128);
    std::generate(noise.begin(), noise.end(), std::mt19937(1));
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    trispawn_picture *sprite;
    frame.pixels = reinterpret_cast<uint8_t *>(noise.data());
    frame.width = frame.height = 128;
    frame.channels = 4;
    check(cpu, trispawn_picture_create(cpu, &frame, &sprite));
    report("GPU: hd sprites",
           our_ms(gpu, cpu, HD, {"", {TRISPAWN_BOX, 0}}, TRISPAWN_FILL_IMAGE, sprite),
           "hd triangles", our_ms(gpu, cpu, HD, TRIANGLES, TRISPAWN_FILL_FLAT, nullptr), 0.25);
    trispawn_picture_destroy(sprite);
}

int main(int argc, char **argv) {
    trispawn_context *gpu = open_context(TRISPAWN_DEVICE_CUDA);
    if (!gpu)
        return 0;
    trispawn_context *cpu = open_context(TRISPAWN_DEVICE_CPU);
    for (const Kind &kind : KINDS)
        if (chosen(argc, argv, kind.name))
            beside_triangles(gpu, cpu, kind);
    if (chosen(argc, argv, "sprites"))
        bench_sprites(gpu, cpu);
    if (chosen(argc, argv, "demo"))
        bench_demo_loop(
            "GPU: ", gpu, TRISPAWN_MEMORY_DEVICE, [](auto work) { return gpu_ms(work, 31); }, 500);
    trispawn_context_destroy(gpu);
    trispawn_context_destroy(cpu);
}
