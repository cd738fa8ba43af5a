/* Arrays of cuRAND states: sizing, checking and seeding them. */
#include "core/states.h"

#include <inttypes.h>

#include "api/spawn.h"
#include "math/mtgp32.h"

TS_DEFINE_INIT(trispawn_states, states, TRISPAWN_STATES_INIT)

size_t trispawn_states_bytes(trispawn_generator generator, uint64_t count) {
    if (count > TS_MAX_ARRAY_BYTES / sizeof(ts_philox_state))
        return 0;
    if (generator == TRISPAWN_GENERATOR_PHILOX)
        return count * sizeof(ts_philox_state);
    if (generator == TRISPAWN_GENERATOR_XORWOW)
        return count * sizeof(ts_xorwow_state);
    if (generator == TRISPAWN_GENERATOR_MTGP32 && count > 0 && count <= TS_MTGP32_SETS)
        return count * sizeof(ts_mtgp32_state) + sizeof(ts_mtgp32_parameters);
    return 0;
}

static trispawn_status read_shape(trispawn_context *context, trispawn_states *states,
                                  const trispawn_states *given) {
    *states = (trispawn_states)TRISPAWN_STATES_INIT;
    TS_TRY(ts_read_struct(context, states, given, "states"));
    if ((unsigned)states->generator > TRISPAWN_GENERATOR_MTGP32)
        return ts_invalid(context, "states.generator is %d, but must be Philox, XORWOW or MTGP32",
                          (int)states->generator);
    if (states->generator == TRISPAWN_GENERATOR_MTGP32 && states->count > TS_MTGP32_SETS)
        return ts_invalid(context,
                          "states.count is %" PRIu64 ", but MTGP32 serves at most %d blocks",
                          states->count, TS_MTGP32_SETS);
    if (states->count > 0 && trispawn_states_bytes(states->generator, states->count) == 0)
        return ts_invalid(context,
                          "states.count is %" PRIu64 ", which is more than memory can hold",
                          states->count);
    return ts_use_memory(context, states->memory, "states.memory");
}

trispawn_status ts_read_states(trispawn_context *context, trispawn_states *states,
                               const trispawn_states *given) {
    TS_TRY(read_shape(context, states, given));
    size_t needed = trispawn_states_bytes(states->generator, states->count);
    if (states->bytes < needed)
        return ts_invalid(context, "states.bytes is %zu, but %" PRIu64 " states need %zu bytes",
                          states->bytes, states->count, needed);
    if (needed > 0 && !states->data)
        return ts_invalid(context, "states.data is NULL");
    bool philox = states->generator == TRISPAWN_GENERATOR_PHILOX;
    return ts_check_pointer(context, states->data,
                            philox ? _Alignof(ts_philox_state) : _Alignof(ts_xorwow_state),
                            states->memory, "states.data");
}

trispawn_status trispawn_alloc_states(trispawn_context *context, trispawn_states *states,
                                      trispawn_buffer **buffer) {
    trispawn_states own;
    if (buffer)
        *buffer = NULL;
    TS_TRY(ts_enter(context));
    TS_TRY(read_shape(context, &own, states));
    own.bytes = trispawn_states_bytes(own.generator, own.count);
    TS_TRY(trispawn_alloc(context, own.memory, own.bytes, buffer));
    own.data = trispawn_buffer_data(*buffer);
    ts_write_struct(states, &own);
    return TRISPAWN_OK;
}

trispawn_status ts_start_mtgp32(trispawn_context *context, trispawn_memory memory, uint64_t seed,
                                uint64_t offset, const ts_mtgp32_parameters **parameters) {
    if (seed > UINT32_MAX)
        return ts_invalid(context, "seed is %" PRIu64 ", but mtgp32 takes seeds below 2^32", seed);
    if (offset > 0)
        return ts_invalid(
            context, "offset is %" PRIu64 ", but mtgp32 cannot skip ahead: it must be 0", offset);
#ifdef TS_CUDA
    const uint32_t *words;
    TS_TRY(ts_cached_table(context, TS_SLOT_SPAWN_MTGP32, memory, 1,
                           sizeof **parameters / sizeof *words, ts_list_mtgp32_parameters, NULL,
                           &words));
    *parameters = (const ts_mtgp32_parameters *)words;
    return TRISPAWN_OK;
#else
    (void)memory;
    *parameters = NULL;
    return ts_fail(context, TRISPAWN_ERROR_UNAVAILABLE,
                   "this build lacks MTGP32, whose parameters come from the CUDA toolkit");
#endif
}

/* There are few of these states and each is seeded in sequence, so the host does it. */
static trispawn_status seed_mtgp32(trispawn_context *context, const trispawn_states *states,
                                   uint64_t seed, uint64_t offset) {
    const ts_mtgp32_parameters *parameters;
    ts_mtgp32_state *made;
    size_t bytes = trispawn_states_bytes(states->generator, states->count);
    TS_TRY(ts_start_mtgp32(context, TRISPAWN_MEMORY_HOST, seed, offset, &parameters));
    if (bytes == 0)
        return TRISPAWN_OK;
    TS_TRY(ts_reserve(context, TS_SLOT_SPAWN_STATES, TS_SPACE_HOST, bytes, &made));
    const void *after_states = (ts_mtgp32_state *)states->data + states->count;
    for (uint32_t set = 0; set < states->count; set++) {
        made[set] = (ts_mtgp32_state){.set = (int32_t)set, .parameters = after_states};
        ts_mtgp32_seed(parameters->recursion[set], (uint32_t)seed, set, made[set].ring);
    }
    *(ts_mtgp32_parameters *)(made + states->count) = *parameters;
    return ts_copy_rows(context, states->memory == TRISPAWN_MEMORY_DEVICE, states->data, bytes,
                        made, bytes, bytes, 1);
}

trispawn_status trispawn_seed_states(trispawn_context *context, const trispawn_states *states,
                                     uint64_t seed, uint64_t first, uint64_t offset) {
    trispawn_states own;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_states(context, &own, states));
    if (own.generator == TRISPAWN_GENERATOR_MTGP32)
        return first == 0 ? seed_mtgp32(context, &own, seed, offset)
                          : ts_invalid(context,
                                       "first is %" PRIu64
                                       ", but mtgp32 has no subsequences: it must be 0",
                                       first);
    if (own.count == 0)
        return TRISPAWN_OK;
    if (own.count - 1 > UINT64_MAX - first)
        return ts_invalid(context,
                          "first is %" PRIu64 " and states.count is %" PRIu64
                          ", but the last subsequence is 2^64 - 1",
                          first, own.count);
    ts_seed_job job = {own.generator, seed, first, offset, own.count, NULL, own.data};
    if (own.generator == TRISPAWN_GENERATOR_XORWOW)
        TS_TRY(ts_xorwow_jumps(context, own.memory, &job.jumps));
    return (own.memory == TRISPAWN_MEMORY_DEVICE ? &ts_cuda_backend : &ts_cpu_backend)
        ->seed(context, &job);
}
