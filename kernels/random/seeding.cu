// Seeds cuRAND states. A thread owns one Philox state, or every 2^n-th XORWOW state.
#include "random/states.h"

#include <cstddef>
#include <cstring>
#include <curand_mtgp32dc_p_11213.h>

#include "random/xorwow.cuh"

template <class Ours, class Real>
constexpr bool FITS = (sizeof(Ours) == sizeof(Real)) && alignof(Ours) % alignof(Real) == 0;
static_assert(FITS<ts_philox_state, curandStatePhilox4_32_10_t>);
static_assert(FITS<ts_xorwow_state, curandStateXORWOW_t>);
static_assert(FITS<ts_mtgp32_state, curandStateMtgp32_t>);
static_assert(FITS<ts_mtgp32_parameters, mtgp32_kernel_params_t>);
static_assert(offsetof(ts_philox_state, next) == offsetof(curandStatePhilox4_32_10_t, STATE));
static_assert(offsetof(ts_xorwow_state, stream.v) == offsetof(curandStateXORWOW_t, v));
static_assert(offsetof(ts_mtgp32_state, set) == offsetof(curandStateMtgp32_t, pIdx));
static_assert(offsetof(ts_mtgp32_parameters, left_shift) ==
              offsetof(mtgp32_kernel_params_t, sh1_tbl));

void ts_list_mtgp32_parameters(const void *, uint32_t *words) {
    auto *all = reinterpret_cast<ts_mtgp32_parameters *>(words);
    for (int set = 0; set < TS_MTGP32_SETS; set++) {
        const mtgp32_params_fast_t &given = mtgp32dc_params_fast_11213[set];
        all->pick[set] = given.pos;
        all->left_shift[set] = given.sh1;
        all->right_shift[set] = given.sh2;
        all->mask = given.mask;
        memcpy(all->recursion[set], given.tbl, sizeof given.tbl);
        memcpy(all->tempering[set], given.tmp_tbl, sizeof given.tmp_tbl);
        memcpy(all->float_tempering[set], given.flt_tmp_tbl, sizeof given.flt_tmp_tbl);
    }
}

constexpr unsigned BLOCK = 256;

static __global__ void __launch_bounds__(BLOCK) seed_philox(ts_seed_job job) {
    uint64_t i = uint64_t{blockIdx.x} * BLOCK + threadIdx.x;
    if (i >= job.count)
        return;
    curandStatePhilox4_32_10_t state = {};
    curand_init(job.seed, job.first + i, job.offset, &state);
    static_cast<curandStatePhilox4_32_10_t *>(job.states)[i] = state;
}

static __global__ void __launch_bounds__(XORWOW_BLOCK)
    seed_xorwow(ts_seed_job job, unsigned lane_bits) {
    unsigned lane = blockIdx.x * XORWOW_BLOCK + threadIdx.x;
    for_subsequences(
        ts_later_jumps(job.tables, TS_XORWOW_SPACING),
        ts_xorwow_at(job.tables, job.seed, 0, job.offset), job.first,
        lane >> lane_bits ? 0 : job.count, lane, lane_bits,
        [&](uint64_t i, const curandStateXORWOW_t &state) { save_state(job.states, i, state); });
}

static void launch_philox(const trispawn_context *context, const ts_seed_job &job) {
    seed_philox<<<TS_CEIL_DIV(job.count, BLOCK), BLOCK, 0, ts_stream(context)>>>(job);
}

static void launch_xorwow(const trispawn_context *context, const ts_seed_job &job) {
    unsigned lane_bits = xorwow_lane_bits(context, job.count, 1);
    seed_xorwow<<<TS_CEIL_DIV(1u << lane_bits, XORWOW_BLOCK), XORWOW_BLOCK, 0,
                  ts_stream(context)>>>(job, lane_bits);
}

trispawn_status ts_cuda_seed(trispawn_context *context, const ts_seed_job *job) {
    constexpr decltype(&launch_philox) LAUNCH[] = {TS_SPAWNING_GENERATORS(TS_NAMED, launch_)};
    LAUNCH[job->generator](context, *job);
    return ts_check_launch(context, "seeding states");
}
