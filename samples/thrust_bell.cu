// Spawns into Thrust's device_vectors. Twelve uniform values are summed for each particle, and a
// histogram of the sums shows the bell curve.
#include <string>
#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include "sample.cuh"

constexpr int COUNT = 1000000, TERMS = 12, BINS = 16;

int main() try {
    trispawn_context *context = open_gpu();
    thrust::device_vector<float> x(COUNT), y(COUNT), sums(COUNT, 0.0f);

    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    particles.count = COUNT;
    particles.memory = TRISPAWN_MEMORY_DEVICE;
    particles.x = thrust::raw_pointer_cast(x.data());
    particles.y = thrust::raw_pointer_cast(y.data());

    trispawn_spawn_desc desc = TRISPAWN_SPAWN_DESC_INIT;
    desc.count = COUNT;
    desc.x = desc.y = trispawn_uniform(-0.5f, 0.5f);
    for (desc.scene = 0; desc.scene < TERMS / 2; desc.scene++) {
        check(context, trispawn_spawn(context, &desc, &particles));
        for (const auto *term : {&x, &y})
            thrust::transform(term->begin(), term->end(), sums.begin(), sums.begin(),
                              thrust::placeholders::_1 + thrust::placeholders::_2);
    }

    thrust::device_vector<float> edges(BINS + 1);
    thrust::device_vector<int> ranks(BINS + 1);
    thrust::sequence(edges.begin(), edges.end(), -4.0f, 0.5f);
    thrust::sort(sums.begin(), sums.end());
    thrust::lower_bound(sums.begin(), sums.end(), edges.begin(), edges.end(), ranks.begin());
    thrust::host_vector<int> below = ranks;
    for (int bin = 0; bin < BINS; bin++) {
        int count = below[bin + 1] - below[bin];
        std::printf("%5.2f %6d %s\n", bin * 0.5 - 3.75, count,
                    std::string(count / 3000, '#').c_str());
    }
    trispawn_context_destroy(context);
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
