// Spawning on the GPU, beside cudaMemset of the same bytes and the textbook's two kernels.
#include <string>

#include "support/bench.h"
#include "support/textbook.h"

constexpr unsigned BLOCK = 256, BYTES_EACH = 27;

template <class State> __global__ void textbook_seed(State *states) {
    size_t i = size_t{blockIdx.x} * BLOCK + threadIdx.x;
    curand_init(0, i, 0, &states[i]);
}

template <class State> __global__ void textbook_draw(State *states, trispawn_particles out) {
    size_t i = size_t{blockIdx.x} * BLOCK + threadIdx.x;
    State state = states[i];
    textbook_particle(state, out, i);
}

static __global__ void compare(const uint32_t *a, const uint32_t *b, size_t count, int *differs) {
    size_t i = size_t{blockIdx.x} * BLOCK + threadIdx.x;
    if (i < count && a[i] != b[i])
        *differs = 1;
}

// Particles in one block of memory. Counts are powers of two, so there are no gaps in it.
struct Block {
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    trispawn_buffer *buffer;
    void *data;

    Block(trispawn_context *context, uint64_t count, trispawn_memory memory) {
        particles.count = count;
        particles.memory = memory;
        check(context, trispawn_alloc_particles(context, &particles, &buffer));
        data = trispawn_buffer_data(buffer);
    }
    Block(const Block &) = delete;
    ~Block() {
        trispawn_buffer_destroy(buffer);
    }
};

static void require_equal(const Block &a, const Block &b, const char *what) {
    size_t words = a.particles.count * BYTES_EACH / 4;
    int *differs;
    check(cudaMallocManaged(&differs, sizeof *differs));
    *differs = 0;
    compare<<<(words + BLOCK - 1) / BLOCK, BLOCK>>>(
        static_cast<uint32_t *>(a.data), static_cast<uint32_t *>(b.data), words, differs);
    check(cudaDeviceSynchronize());
    require(!*differs, what);
    check(cudaFree(differs));
}

template <class State> static double textbook_ms(const trispawn_particles &out, void *room) {
    auto *states = static_cast<State *>(room);
    return gpu_ms(
        [&] {
            textbook_seed<<<out.count / BLOCK, BLOCK>>>(states);
            textbook_draw<<<out.count / BLOCK, BLOCK>>>(states, out);
        },
        3);
}

static trispawn_spawn_desc with_disc_power_and_palette(trispawn_spawn_desc desc) {
    static const uint32_t stops[] = {0x264653, 0x2A9D8F, 0xE9C46A, 0xF4A261, 0xE76F51};
    desc.emitter = {TRISPAWN_EMITTER_DISC, {320, 240, 200}, nullptr};
    desc.radius = {TRISPAWN_DISTRIBUTION_POWER, {2, 200, 3}};
    desc.coloring = {TRISPAWN_COLORING_PALETTE, TRISPAWN_ALONG_CHANCE, 5, stops, nullptr};
    return desc;
}

static trispawn_spawn_desc with_three_normals(trispawn_spawn_desc desc) {
    desc.x = {TRISPAWN_DISTRIBUTION_NORMAL, {320, 80}};
    desc.y = {TRISPAWN_DISTRIBUTION_NORMAL, {240, 60}};
    desc.velocity = {TRISPAWN_DISTRIBUTION_NORMAL, {0, 2}};
    return desc;
}

static void measure(trispawn_context *gpu, trispawn_context *cpu, unsigned bits) {
    trispawn_spawn_desc desc = TRISPAWN_SPAWN_DESC_INIT;
    desc.count = 1ull << bits;
    Block ours(gpu, desc.count, TRISPAWN_MEMORY_DEVICE),
        theirs(gpu, desc.count, TRISPAWN_MEMORY_DEVICE);
    auto spawn = [&] { check(gpu, trispawn_spawn(gpu, &desc, &ours.particles)); };
    auto row = [&](const char *work, const char *peer, double peer_ms, double target) {
        spawn();
        require_equal(ours, theirs, work);
        report((work + (", 2^" + std::to_string(bits))).c_str(), gpu_ms(spawn), peer, peer_ms,
               target);
    };
    bool large = bits == 26;
    // Kept to the end: kernels run slower for a while after gigabytes are freed.
    void *states;
    check(cudaMalloc(&states, desc.count * sizeof(curandStatePhilox4_32_10_t)));
    double limit =
        gpu_ms([&] { check(cudaMemsetAsync(ours.data, 0x5A, desc.count * BYTES_EACH)); });
    textbook_ms<curandStatePhilox4_32_10_t>(theirs.particles, states);
    row("Philox spawn", "cudaMemset", limit, large ? 0.95 : 0);

    desc.generator = TRISPAWN_GENERATOR_XORWOW;
    row("XORWOW spawn", "textbook kernels",
        textbook_ms<curandStateXORWOW_t>(theirs.particles, states), large ? 60 : 5);

    desc.generator = TRISPAWN_GENERATOR_PHILOX;
    const trispawn_spawn_desc ranges = desc;
    Block host(cpu, desc.count, TRISPAWN_MEMORY_HOST);
    auto curved_row = [&](const char *work, const trispawn_spawn_desc &curved) {
        desc = curved;
        check(cpu, trispawn_spawn(cpu, &desc, &host.particles));
        check(gpu, trispawn_copy_particles(gpu, &theirs.particles, &host.particles));
        row(work, "cudaMemset", limit, large ? 0.7 : 0);
    };
    curved_row("disc, power law, palette", with_disc_power_and_palette(ranges));
    curved_row("three normals", with_three_normals(ranges));
    check(cudaFree(states));
}

int main() {
    trispawn_context *gpu = open_context(TRISPAWN_DEVICE_CUDA);
    if (!gpu)
        return 0;
    trispawn_context *cpu = open_context(TRISPAWN_DEVICE_CPU);
    for (unsigned bits : {20, 26})
        measure(gpu, cpu, bits);
    trispawn_context_destroy(cpu);
    trispawn_context_destroy(gpu);
}
