// Spawning, in one launch. A thread owns four neighbouring particles where the arrays allow 16-byte
// stores, and otherwise one.
#include "spawn/quad.cuh"

namespace {

constexpr unsigned BLOCK = 128, QUAD_BLOCK = 64;
constexpr unsigned QUAD_BLOCKS_AT_ONCE = 12; // 80 registers, which the full maths needs

// The first threads also take the particles that no quad covers.
template <Scope SCOPE, bool EXTRA>
__global__ void __launch_bounds__(QUAD_BLOCK, QUAD_BLOCKS_AT_ONCE)
    spawn_quads(const __grid_constant__ ts_spawn_job job, uint32_t quads) {
    uint32_t thread = blockIdx.x * QUAD_BLOCK + threadIdx.x;
    if (thread < quads)
        spawn_quad<SCOPE, EXTRA>(job, thread);
    if (thread >= uint32_t(job.count) % QUAD)
        return;
    uint64_t at = uint64_t{quads} * QUAD + thread, index = job.first + at;
    spawn_one<SCOPE, EXTRA>(job, job.spawner.seed, index, at,
                            philox_words(job.spawner.seed, index, index >> 32));
}

template <bool EXTRA> __device__ __forceinline__ void spawn_own(const ts_spawn_job &job) {
    uint64_t at = uint64_t{blockIdx.x} * BLOCK + threadIdx.x;
    if (at >= job.count * job.scenes)
        return;
    uint64_t seed = job.spawner.seed, index = job.first + at;
    if (job.scenes > 1) {
        uint64_t scene = at / job.count;
        seed = trispawn_scene_seed(job.seed, job.scene + scene);
        index -= scene * job.count;
    }
    spawn_one<Scope::ALL, EXTRA>(job, seed, index, at, philox_words(seed, index, index >> 32));
    if (job.states) {
        curandStatePhilox4_32_10_t state = {};
        curand_init(seed, index, TRISPAWN_PARTICLE_WORDS, &state);
        store(job.states, at, state);
    }
}

template <bool EXTRA>
__global__ void __launch_bounds__(BLOCK) spawn_philox(const __grid_constant__ ts_spawn_job job) {
    spawn_own<EXTRA>(job);
}

template <bool EXTRA>
__global__ void __launch_bounds__(BLOCK)
    spawn_layers(const __grid_constant__ Several<ts_spawn_job> layers) {
    spawn_own<EXTRA>(layers.jobs[blockIdx.y]);
}

bool suits_quads(const ts_spawn_job &job) {
    const trispawn_particles &out = job.particles;
    bool one_high_word = job.first >> 32 == (job.first + job.count - 1) >> 32;
    bool plain = !changes_basics(job) && !(ts_attributes_in(&out) & TS_SHAPE_ATTRIBUTES);
    return job.scenes == 1 && one_high_word && !job.states && plain &&
           ts_floats_are_aligned(&out, sizeof(float4)) &&
           (!out.color || (out.color_pitch == 3 && uintptr_t(out.color) % sizeof(uint32_t) == 0));
}

void launch(const trispawn_context *context, const ts_spawn_job &job) {
    cudaStream_t stream = ts_stream(context);
    if (job.states_use == TS_STATES_RESUME || job.spawner.generator != TRISPAWN_GENERATOR_PHILOX) {
        ts_launch_from_states(context, job);
    } else if (suits_quads(job)) {
        Scope scope =
            TS_BASIC_ATTRIBUTES & ~ts_attributes_in(&job.particles) ? Scope::ALL : scope_of(job);
        auto kernel = needs_extra(job) ? (scope == Scope::RANGES ? spawn_quads<Scope::RANGES, true>
                                                                 : spawn_quads<Scope::ALL, true>)
                      : scope == Scope::RANGES  ? spawn_quads<Scope::RANGES, false>
                      : scope == Scope::NORMALS ? spawn_quads<Scope::NORMALS, false>
                                                : spawn_quads<Scope::ALL, false>;
        uint32_t quads = job.count / QUAD;
        kernel<<<quads / QUAD_BLOCK + 1, QUAD_BLOCK, 0, stream>>>(job, quads);
    } else {
        auto kernel = needs_extra(job) ? spawn_philox<true> : spawn_philox<false>;
        kernel<<<TS_CEIL_DIV(job.count * job.scenes, BLOCK), BLOCK, 0, stream>>>(job);
    }
}

} // namespace

trispawn_status ts_cuda_spawn(trispawn_context *context, const ts_spawn_job *jobs, uint32_t count) {
    Several<ts_spawn_job> layers;
    uint32_t gathered = 0;
    uint64_t most = 0;
    bool extra = false;
    for (const ts_spawn_job *job = jobs; job < jobs + count; job++) {
        if (count > 1 && job->spawner.generator == TRISPAWN_GENERATOR_PHILOX) {
            layers.jobs[gathered++] = *job;
            extra |= needs_extra(*job);
            most = TS_MAX(most, job->count * job->scenes);
        } else {
            launch(context, *job);
        }
        if (gathered == layers.MOST || (gathered > 0 && job == jobs + count - 1)) {
            auto kernel = extra ? spawn_layers<true> : spawn_layers<false>;
            kernel<<<dim3(TS_CEIL_DIV(most, BLOCK), gathered), BLOCK, 0, ts_stream(context)>>>(
                layers);
            most = gathered = 0;
        }
    }
    return ts_check_launch(context, "spawning");
}
