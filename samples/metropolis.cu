// Metropolis chains on MTGP32 states that the library sets up. Each thread walks the double well
// exp(-(x^2 - 1)^2), and the chains' mean of x^2 is compared with the integral.
#include <cmath>
#include <curand_kernel.h>
#include <trispawn/device.h>

#include "sample.cuh"

constexpr int BLOCKS = 64, THREADS = 256, CHAINS = BLOCKS * THREADS;
constexpr int BURN_IN = 200, STEPS = 2000;

__host__ __device__ float energy(float x) {
    return (x * x - 1) * (x * x - 1);
}

// A block shares one state, so all of its threads must draw equally often: both words are drawn
// before any thread decides.
__global__ void walk(curandStateMtgp32 *states, float *mean_squares) {
    curandStateMtgp32 *state = &states[blockIdx.x];
    float x = 0, sum = 0;
    for (int step = -BURN_IN; step < STEPS; step++) {
        float proposal = trispawn_normal_from(curand(state), x, 1);
        float chance = trispawn_uniform_from(curand(state), 0, 1);
        if (chance < expf(energy(x) - energy(proposal)))
            x = proposal;
        if (step >= 0)
            sum += x * x;
    }
    mean_squares[blockIdx.x * THREADS + threadIdx.x] = sum / STEPS;
}

static double exact_mean_square() {
    double moment = 0, mass = 0;
    for (int i = -4000; i <= 4000; i++) {
        double x = i / 1000.0, density = std::exp(-energy(float(x)));
        moment += x * x * density;
        mass += density;
    }
    return moment / mass;
}

int main() {
    trispawn_context *context = open_gpu();
    trispawn_states states = TRISPAWN_STATES_INIT;
    trispawn_buffer *buffer;
    states.generator = TRISPAWN_GENERATOR_MTGP32;
    states.memory = TRISPAWN_MEMORY_DEVICE;
    states.count = BLOCKS;
    check(context, trispawn_alloc_states(context, &states, &buffer));
    check(context, trispawn_seed_states(context, &states, 7, 0, 0));

    float *mean_squares;
    check(cudaMallocManaged(&mean_squares, CHAINS * sizeof(float)));
    walk<<<BLOCKS, THREADS>>>(static_cast<curandStateMtgp32 *>(states.data), mean_squares);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());

    double sum = 0;
    for (int chain = 0; chain < CHAINS; chain++)
        sum += mean_squares[chain];
    std::printf("mean of x^2: %.4f from the chains, %.4f exactly\n", sum / CHAINS,
                exact_mean_square());

    check(cudaFree(mean_squares));
    trispawn_buffer_destroy(buffer);
    trispawn_context_destroy(context);
}
