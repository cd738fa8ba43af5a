// PNG on the GPU: from frames on the device to whole files on the host. The peer is the copy of the
// raw pixels to pinned memory, which any encoder on the host would need before it could start.
#include <thread>

#include "support/encoding.h"

constexpr Scene THUMBNAIL{"256x256", 300, 256, 256, {10, 60}, {0.3f, 1.8f}};
constexpr size_t BATCH_BYTES = 400 << 20;
constexpr int STREAMS = 4, CALLS = 4;

static void prove(trispawn_context *gpu, trispawn_context *cpu, const Scene &scene,
                  trispawn_rule rule, const trispawn_frame &frame) {
    Pictures twin(cpu, scene, rule, TRISPAWN_MEMORY_HOST, 1);
    Bytes file;
    encode(gpu, frame, TRISPAWN_ENCODER_RUNS, &file);
    require(file == proven_file(cpu, twin.frame, TRISPAWN_ENCODER_RUNS),
            "the GPU's file differs from the CPU's");
}

static double copy_ms(const trispawn_frame &frame) {
    size_t bytes = size_t{frame.width} * frame.height * frame.channels * frame.count;
    void *pinned;
    check(cudaMallocHost(&pinned, bytes));
    double ms =
        gpu_ms([&] { check(cudaMemcpyAsync(pinned, frame.pixels, bytes, cudaMemcpyDefault)); }, 3);
    check(cudaFreeHost(pinned));
    return ms;
}

// The time of one call, when each context makes its calls from a thread of its own.
static double call_ms(const std::vector<trispawn_context *> &contexts,
                      const trispawn_frame &frame) {
    for (trispawn_context *context : contexts)
        encode(context, frame, TRISPAWN_ENCODER_RUNS);
    double ms = host_ms(
        [&] {
            std::vector<std::thread> threads;
            threads.reserve(contexts.size());
            for (trispawn_context *context : contexts)
                threads.emplace_back([&frame, context] {
                    for (int call = 0; call < CALLS; call++)
                        encode(context, frame, TRISPAWN_ENCODER_RUNS);
                });
            for (std::thread &thread : threads)
                thread.join();
        },
        5);
    return ms / double(CALLS * contexts.size());
}

static void measure(const std::vector<trispawn_context *> &contexts, trispawn_context *cpu,
                    const Scene &scene, trispawn_rule rule) {
    trispawn_context *gpu = contexts[0];
    uint32_t count = uint32_t(BATCH_BYTES / (size_t{scene.width} * scene.height * 3));
    Pictures pictures(gpu, scene, rule, TRISPAWN_MEMORY_DEVICE, count);
    trispawn_frame single = pictures.frame;
    single.count = 1;
    prove(gpu, cpu, scene, rule, pictures.frame);
    double alone = call_ms({gpu}, pictures.frame), together = call_ms(contexts, pictures.frame);
    report((label(scene, rule) + ", " + std::to_string(count) + " a call").c_str(), alone,
           "copying the pixels", copy_ms(pictures.frame));
    double bytes = double(encode(gpu, pictures.frame, TRISPAWN_ENCODER_RUNS));
    std::printf("  %.0f PNG/s; on %d streams %.0f PNG/s and %.1f GB/s; one alone in %.3f ms\n",
                count / alone * 1e3, STREAMS, count / together * 1e3, bytes / together / 1e6,
                host_ms([&] { encode(gpu, single, TRISPAWN_ENCODER_RUNS); }));
}

int main() {
    std::vector<trispawn_context *> contexts;
    std::vector<cudaStream_t> streams(STREAMS);
    for (cudaStream_t &stream : streams) {
        contexts.push_back(open_context(TRISPAWN_DEVICE_CUDA));
        if (!contexts.back())
            return 0;
        check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        check(contexts.back(), trispawn_set_stream(contexts.back(), stream));
    }
    trispawn_context *cpu = open_context(TRISPAWN_DEVICE_CPU);
    for (const Scene &scene : {THUMBNAIL, HD, DENSE, HAZE, BLANK})
        for (trispawn_rule rule : SHARP_AND_SMOOTH)
            measure(contexts, cpu, scene, rule);
    measure(contexts, cpu, HD, TRISPAWN_RULE_IDS);
    trispawn_context_destroy(cpu);
    for (trispawn_context *context : contexts)
        trispawn_context_destroy(context);
    for (cudaStream_t stream : streams)
        check(cudaStreamDestroy(stream));
}
