// Spawns colours into cudaMallocPitch memory and keeps each particle's cuRAND state. A kernel of
// our own then carries on with the same streams, to darken each colour by chance.
#include <curand_kernel.h>

#include "sample.cuh"

constexpr int COUNT = 100;

__global__ void darken(unsigned char *color, size_t pitch, curandState *states) {
    unsigned i = threadIdx.x;
    float shade = curand_uniform(&states[i]);
    for (int c = 0; c < 3; c++)
        color[i * pitch + c] = (unsigned char)(color[i * pitch + c] * shade);
}

static void show(trispawn_context *context, const char *label, const trispawn_particles *from) {
    unsigned char color[COUNT][3];
    trispawn_particles host = TRISPAWN_PARTICLES_INIT;
    host.count = COUNT;
    host.color = color[0];
    check(context, trispawn_copy_particles(context, &host, from));
    printf("%-9s", label);
    for (int i = 0; i < 6; i++)
        printf(" #%02x%02x%02x", color[i][0], color[i][1], color[i][2]);
    printf("\n");
}

int main() {
    trispawn_context *context = open_gpu();

    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    particles.count = COUNT;
    particles.memory = TRISPAWN_MEMORY_DEVICE;
    check(cudaMallocPitch(&particles.color, &particles.color_pitch, 3, COUNT));

    trispawn_states states = TRISPAWN_STATES_INIT;
    trispawn_buffer *buffer;
    states.generator = TRISPAWN_GENERATOR_XORWOW;
    states.memory = TRISPAWN_MEMORY_DEVICE;
    states.count = COUNT;
    check(context, trispawn_alloc_states(context, &states, &buffer));

    trispawn_spawn_desc desc = TRISPAWN_SPAWN_DESC_INIT;
    desc.count = COUNT;
    desc.seed = 7;
    desc.generator = TRISPAWN_GENERATOR_XORWOW;
    check(context, trispawn_spawn_saving(context, &desc, &particles, &states));
    printf("pitch %zu, %zu bytes of states\n", particles.color_pitch, states.bytes);
    show(context, "spawned", &particles);

    darken<<<1, COUNT>>>(particles.color, particles.color_pitch, (curandState *)states.data);
    check(cudaGetLastError());
    show(context, "darkened", &particles);

    check(cudaFree(particles.color));
    trispawn_buffer_destroy(buffer);
    trispawn_context_destroy(context);
}
