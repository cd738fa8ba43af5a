// Spawning and filling on one CPU thread, beside cuRAND compiled for the host.
#include "support/bench.h"

#ifdef TS_CUDA
#include <cmath>
#include <cstring>

#include "support/textbook.h"

constexpr size_t COUNT = 1 << 20;

template <class State> static void by_curand(const trispawn_particles &out) {
    for (size_t i = 0; i < out.count; i++) {
        State state;
        curand_init(0, i, 0, &state);
        textbook_particle(state, out, i);
    }
}

template <class State>
static void measure_spawn(trispawn_context *context, const char *work, trispawn_generator generator,
                          size_t count, double target) {
    trispawn_spawn_desc desc = TRISPAWN_SPAWN_DESC_INIT;
    trispawn_particles ours = TRISPAWN_PARTICLES_INIT, theirs = ours;
    trispawn_buffer *our_block, *their_block;
    desc.generator = generator;
    desc.count = ours.count = theirs.count = count;
    check(context, trispawn_alloc_particles(context, &ours, &our_block));
    check(context, trispawn_alloc_particles(context, &theirs, &their_block));
    auto spawn = [&] { check(context, trispawn_spawn(context, &desc, &ours)); };
    spawn();
    by_curand<State>(theirs);
    require(!memcmp(trispawn_buffer_data(our_block), trispawn_buffer_data(their_block), 27 * count),
            work);
    report(work, host_ms(spawn), "cuRAND on the host", host_ms([&] { by_curand<State>(theirs); }),
           target);
    trispawn_buffer_destroy(our_block);
    trispawn_buffer_destroy(their_block);
}

static void measure_fills(trispawn_context *context) {
    std::vector<float> ours(COUNT), theirs(COUNT);
    trispawn_fill_desc desc = TRISPAWN_FILL_DESC_INIT;
    trispawn_array array = TRISPAWN_ARRAY_INIT;
    array.data = ours.data();
    array.columns = COUNT;
    auto fill = [&] { check(context, trispawn_fill(context, &desc, &array)); };
    auto peer_ms = [&](auto draw) {
        return host_ms([&] {
            curandStatePhilox4_32_10_t state;
            curand_init(0, UINT64_MAX, 0, &state);
            for (float &value : theirs)
                value = draw(&state);
        });
    };
    double peer =
        peer_ms([](auto *state) { return std::min(curand_uniform(state), 1 - 0x1p-24f); });
    fill();
    require(ours == theirs, "uniform fill");
    report("CPU uniform fill, 2^20", host_ms(fill), "cuRAND on the host", peer);

    desc.distribution = {TRISPAWN_DISTRIBUTION_NORMAL, {0, 1}};
    fill();
    for (size_t i = 0; i < COUNT; i++)
        require(std::fabs(std::erfc(-ours[i] / M_SQRT2) / 2 - theirs[i]) < 1e-6, "normal fill");
    report("CPU normal fill, 2^20", host_ms(fill), "cuRAND on the host",
           peer_ms([](auto *state) { return curand_normal(state); }));
}

int main() {
    trispawn_context *context = open_context(TRISPAWN_DEVICE_CPU, 1);
    measure_spawn<curandStatePhilox4_32_10_t>(context, "CPU Philox spawn, 2^20",
                                              TRISPAWN_GENERATOR_PHILOX, COUNT, 3);
    measure_spawn<curandStateXORWOW_t>(context, "CPU XORWOW spawn, 2^14", TRISPAWN_GENERATOR_XORWOW,
                                       1 << 14, 0);
    measure_fills(context);
    trispawn_context_destroy(context);
}
#else
int main() {
    std::puts("skipped: the peer, cuRAND, needs the CUDA toolkit");
}
#endif
