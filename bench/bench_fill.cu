// Filling 2^29 values on the GPU with each generator, beside cudaMemset, cuRAND's host API and
// Thrust. bench_fill_torch.py has the 16-bit and normal fills.
#include <curand.h>
#include <thrust/execution_policy.h>
#include <thrust/random.h>
#include <thrust/tabulate.h>

#include "support/bench.h"

constexpr size_t COUNT = 1 << 29, PROVEN = 1 << 20;

static void check(curandStatus_t status) {
    require(status == CURAND_STATUS_SUCCESS, "a cuRAND call failed");
}

struct Bench {
    trispawn_context *gpu, *cpu;
    float *data;

    // Proves the end of the array against the CPU (MTGP32 cannot skip, so there the start).
    double ours_ms(trispawn_generator generator, uint64_t offset = 0, size_t columns = COUNT,
                   size_t pitch = 0) const {
        trispawn_fill_desc desc = TRISPAWN_FILL_DESC_INIT;
        trispawn_array array = TRISPAWN_ARRAY_INIT, host = array;
        desc.generator = generator;
        desc.offset = offset;
        array = {sizeof array,    data, TRISPAWN_MEMORY_DEVICE, TRISPAWN_ELEMENT_FLOAT32, columns,
                 COUNT / columns, pitch};
        auto fill = [&] { check(gpu, trispawn_fill(gpu, &desc, &array)); };
        fill();
        std::vector<float> made(std::min(PROVEN, columns)), expected(made.size());
        size_t first = generator == TRISPAWN_GENERATOR_MTGP32 ? 0 : COUNT - made.size();
        check(cudaMemcpy(made.data(), data + first / columns * pitch / 4 + first % columns,
                         4 * made.size(), cudaMemcpyDeviceToHost));
        trispawn_fill_desc part = desc;
        part.offset += first;
        host.data = expected.data();
        host.columns = expected.size();
        check(cpu, trispawn_fill(cpu, &part, &host));
        require(made == expected, "the GPU's values are not the CPU's");
        return gpu_ms(fill);
    }

    double curand_ms(curandRngType_t type, curandOrdering_t ordering) const {
        curandGenerator_t generator;
        check(curandCreateGenerator(&generator, type));
        check(curandSetGeneratorOrdering(generator, ordering));
        double ms = gpu_ms([&] { check(curandGenerateUniform(generator, data, COUNT)); }, 5);
        check(curandDestroyGenerator(generator));
        return ms;
    }

    // The target is for the same words in the same order; the default ordering gives others.
    void beside_curand(const char *work, trispawn_generator generator, curandRngType_t type,
                       double target) const {
        double ours = ours_ms(generator);
        report(work, ours, "cuRAND, legacy order", curand_ms(type, CURAND_ORDERING_PSEUDO_LEGACY),
               target);
        report(work, ours, "cuRAND, default order",
               curand_ms(type, CURAND_ORDERING_PSEUDO_DEFAULT));
    }
};

struct ThrustUniform {
    __device__ float operator()(size_t i) const {
        thrust::default_random_engine engine;
        engine.discard(i);
        return thrust::uniform_real_distribution<float>()(engine);
    }
};

int main() try {
    Bench bench{open_context(TRISPAWN_DEVICE_CUDA), nullptr, nullptr};
    if (!bench.gpu)
        return 0;
    bench.cpu = open_context(TRISPAWN_DEVICE_CPU);
    check(cudaMalloc(&bench.data, COUNT * 5));
    double limit = gpu_ms([&] { check(cudaMemsetAsync(bench.data, 0x5A, COUNT * 4)); });
    report("philox float32, 2^29", bench.ours_ms(TRISPAWN_GENERATOR_PHILOX), "cudaMemset", limit,
           0.92);
    report("  at an odd offset", bench.ours_ms(TRISPAWN_GENERATOR_PHILOX, 1), "cudaMemset", limit);
    report("  in pitched rows", bench.ours_ms(TRISPAWN_GENERATOR_PHILOX, 0, 1024, 4608),
           "cudaMemset", limit);
    bench.beside_curand("xorwow float32, 2^29", TRISPAWN_GENERATOR_XORWOW, CURAND_RNG_PSEUDO_XORWOW,
                        1);
    bench.beside_curand("mtgp32 float32, 2^29", TRISPAWN_GENERATOR_MTGP32, CURAND_RNG_PSEUDO_MTGP32,
                        1);
    double thrust_ms = gpu_ms(
        [&] { thrust::tabulate(thrust::device, bench.data, bench.data + COUNT, ThrustUniform{}); },
        5);
    report("minstd float32, 2^29", bench.ours_ms(TRISPAWN_GENERATOR_MINSTD), "Thrust", thrust_ms,
           1);
    check(cudaFree(bench.data));
    trispawn_context_destroy(bench.cpu);
    trispawn_context_destroy(bench.gpu);
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
