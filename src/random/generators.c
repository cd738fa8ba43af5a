#include "random/generators.h"

#include <inttypes.h>

#include "core/request.h"
#include "random/minstd.h"
#include "random/states.h"
#include "random/xorwow.h"

static trispawn_status mtgp32_tables(trispawn_context *context, trispawn_memory memory,
                                     const uint32_t **tables) {
#ifdef TS_CUDA
    return ts_cached_table(context, TS_USE_MTGP32, memory, 1,
                           sizeof(ts_mtgp32_parameters) / sizeof **tables,
                           ts_list_mtgp32_parameters, NULL, tables);
#else
    (void)memory;
    *tables = NULL;
    return ts_fail(context, TRISPAWN_ERROR_UNAVAILABLE,
                   "this build lacks MTGP32, whose parameters come from the CUDA toolkit");
#endif
}

#define STATES_OF(type) .bytes = sizeof(type), .alignment = _Alignof(type)
#define MOST_STATES (TS_MAX_ARRAY_BYTES / sizeof(ts_philox_state))

static const ts_generator row_philox = {
    .name = "philox",
    .last_seed = UINT64_MAX,
    .length = UINT64_MAX,
    .skips = true,
    .spawns = true,
    .spawn_seconds = 8e-9,
    .states = {STATES_OF(ts_philox_state), .most = MOST_STATES},
};

static const ts_generator row_xorwow = {
    .name = "xorwow",
    .last_seed = UINT64_MAX,
    .length = UINT64_MAX,
    .skips = true,
    .spawns = true,
    .spawn_seconds = 50e-9,
    .states = {STATES_OF(ts_xorwow_state), .most = MOST_STATES},
    .tables = ts_xorwow_jumps,
};

static const ts_generator row_mtgp32 = {
    .name = "mtgp32",
    .last_seed = UINT32_MAX,
    .length = UINT64_MAX,
    .states = {STATES_OF(ts_mtgp32_state), .shared_bytes = sizeof(ts_mtgp32_parameters),
               .most = TS_MTGP32_SETS},
    .tables = mtgp32_tables,
};

static const ts_generator row_minstd = {
    .name = "minstd",
    .last_seed = TS_MINSTD_MODULUS - 1,
    .length = TS_MINSTD_MODULUS - 1,
    .skips = true,
};

const ts_generator *ts_generator_of(trispawn_generator generator) {
    static const ts_generator *const ROWS[] = {TS_GENERATORS(TS_NAMED, &row_)};
    return (unsigned)generator < TS_COUNT_OF(ROWS) ? ROWS[generator] : NULL;
}

trispawn_status ts_check_generator(trispawn_context *context, trispawn_generator generator,
                                   uint64_t seed, uint64_t offset) {
    const ts_generator *row = ts_generator_of(generator);
    if (!row)
        return ts_invalid(context, "generator is %d, which is no trispawn_generator",
                          (int)generator);
    if (seed > row->last_seed)
        return ts_invalid(context, "seed is %" PRIu64 ", but %s takes seeds up to %" PRIu64 "%s",
                          seed, row->name, row->last_seed,
                          row->last_seed == UINT32_MAX ? ", below 2^32" : "");
    if (offset > 0 && !row->skips)
        return ts_invalid(context, "offset is %" PRIu64 ", but %s cannot skip ahead: it must be 0",
                          offset, row->name);
    return TRISPAWN_OK;
}

trispawn_status ts_generator_tables(trispawn_context *context, trispawn_generator generator,
                                    trispawn_memory memory, const uint32_t **tables) {
    ts_generator_tables_fn *find = ts_generator_of(generator)->tables;
    *tables = NULL;
    return find ? find(context, memory, tables) : TRISPAWN_OK;
}
