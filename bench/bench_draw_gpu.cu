/* Drawing on the GPU, with all data already there, beside a sort-based rasteriser and CImg. */
#include "support/cimg_peer.h"
#include "support/sorted_peer.h"

/* Checks the pixels against the CPU's first. */
static double our_ms(trispawn_context *gpu, trispawn_context *cpu, const Scene &scene,
                     const Drawing &drawing, trispawn_rule rule) {
    Drawing twin(cpu, scene, TRISPAWN_MEMORY_HOST);
    twin.draw(cpu, rule);
    drawing.draw(gpu, rule);
    require(drawing.bytes(gpu) == twin.bytes(cpu), "the GPU's pixels differ from the CPU's");
    return gpu_ms([&] { drawing.draw(gpu, rule); }, 31);
}

static void beside_sorting(trispawn_context *gpu, trispawn_context *cpu, const Scene &scene,
                           double target) {
    Drawing drawing(gpu, scene, TRISPAWN_MEMORY_DEVICE);
    std::vector<uint8_t> theirs;
    double peer = sorted_ms(drawing, theirs);
    double sharp = our_ms(gpu, cpu, scene, drawing, TRISPAWN_RULE_SHARP);
    require(mean_difference(drawing.bytes(gpu), theirs) < 3, "the picture is unlike the peer's");
    report((std::string("GPU sharp ") + scene.name).c_str(), sharp, "sort-based", peer, target);
    double smooth = our_ms(gpu, cpu, scene, drawing, TRISPAWN_RULE_SMOOTH);
    report((std::string("GPU smooth ") + scene.name).c_str(), smooth, "our sharp", sharp, 0.5);
}

static void beside_cimg(trispawn_context *gpu, trispawn_context *cpu) {
    Drawing drawing(gpu, DENSE_OPAQUE, TRISPAWN_MEMORY_DEVICE),
        twin(cpu, DENSE_OPAQUE, TRISPAWN_MEMORY_HOST);
    std::vector<uint8_t> theirs;
    double ours = our_ms(gpu, cpu, DENSE_OPAQUE, drawing, CIMG_RULE);
    double peer = cimg_ms(twin, corners_of(cpu, twin), theirs);
    require(drawing.bytes(gpu) == theirs, "the cimg rule differs from CImg");
    report("GPU cimg dense 0.3..1.8", ours, "CImg", peer, 3000);
}

static double used_mb() {
    size_t free, total;
    check(cudaMemGetInfo(&free, &total));
    return (double)(total - free) / 1e6;
}

int main(int argc, char **argv) {
    trispawn_context *gpu = open_context(TRISPAWN_DEVICE_CUDA);
    if (!gpu)
        return 0;
    trispawn_context *cpu = open_context(TRISPAWN_DEVICE_CPU);
    const std::pair<Scene, double> targets[] = {{CLASSIC, 0}, {HD, 3},     {DENSE, 7},
                                                {DUST, 2},    {HAZE, 2.4}, {CLUMP, 4}};
    for (const auto &[scene, target] : targets)
        if (chosen(argc, argv, std::string("scenes ") + scene.name))
            beside_sorting(gpu, cpu, scene, target);
    if (chosen(argc, argv, "cimg"))
        beside_cimg(gpu, cpu);
    if (chosen(argc, argv, "awkward"))
        bench_awkward(gpu, TRISPAWN_DEVICE_CUDA, used_mb);
    trispawn_context_destroy(gpu);
    trispawn_context_destroy(cpu);
}
