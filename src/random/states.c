/* Arrays of cuRAND states: sizing, checking and seeding them. */
#include "random/states.h"

#include <inttypes.h>

#include "core/request.h"
#include "random/generators.h"
#include "random/mtgp32.h"

TS_DEFINE_INIT(trispawn_states, states, TRISPAWN_STATES_INIT)

size_t trispawn_states_bytes(trispawn_generator generator, uint64_t count) {
    const ts_generator *row = ts_generator_of(generator);
    if (!row || count == 0 || count > row->states.most)
        return 0;
    return count * row->states.bytes + row->states.shared_bytes;
}

static trispawn_status read_layout(trispawn_context *context, trispawn_states *states,
                                   const trispawn_states *given) {
    *states = (trispawn_states)TRISPAWN_STATES_INIT;
    TS_TRY(ts_read_struct(context, states, given, "states"));
    const ts_generator *row = ts_generator_of(states->generator);
    if (!row || row->states.bytes == 0)
        return ts_invalid(context, "states.generator is %d, but must be Philox, XORWOW or MTGP32",
                          (int)states->generator);
    if (states->count > row->states.most)
        return row->spawns
                   ? ts_invalid(context,
                                "states.count is %" PRIu64 ", which is more than memory can hold",
                                states->count)
                   : ts_invalid(context,
                                "states.count is %" PRIu64 ", but %s serves at most %" PRIu64
                                " blocks",
                                states->count, row->name, row->states.most);
    return ts_use_memory(context, states->memory, "states.memory");
}

trispawn_status ts_read_states(trispawn_context *context, trispawn_states *states,
                               const trispawn_states *given) {
    TS_TRY(read_layout(context, states, given));
    size_t needed = trispawn_states_bytes(states->generator, states->count);
    if (states->bytes < needed)
        return ts_invalid(context, "states.bytes is %zu, but %" PRIu64 " states need %zu bytes",
                          states->bytes, states->count, needed);
    if (needed > 0 && !states->data)
        return ts_invalid(context, "states.data is NULL");
    return ts_check_pointer(context, states->data,
                            ts_generator_of(states->generator)->states.alignment, states->memory,
                            "states.data");
}

trispawn_status trispawn_alloc_states(trispawn_context *context, trispawn_states *states,
                                      trispawn_buffer **buffer) {
    trispawn_states own;
    if (buffer)
        *buffer = NULL;
    TS_TRY(ts_enter(context));
    TS_TRY(read_layout(context, &own, states));
    own.bytes = trispawn_states_bytes(own.generator, own.count);
    TS_TRY(trispawn_alloc(context, own.memory, own.bytes, buffer));
    own.data = trispawn_buffer_data(*buffer);
    *states = own;
    return TRISPAWN_OK;
}

/* There are few of these states and each is seeded in sequence, so the host does it. */
static trispawn_status seed_mtgp32(trispawn_context *context, const trispawn_states *states,
                                   uint64_t seed) {
    const uint32_t *tables;
    ts_mtgp32_state *made;
    size_t bytes = trispawn_states_bytes(states->generator, states->count);
    TS_TRY(ts_generator_tables(context, states->generator, TRISPAWN_MEMORY_HOST, &tables));
    const ts_mtgp32_parameters *parameters = (const void *)tables;
    if (bytes == 0)
        return TRISPAWN_OK;
    TS_TRY(ts_reserve(context, TS_USE_STATES, TS_SPACE_HOST, bytes, &made));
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
    TS_TRY(ts_check_generator(context, own.generator, seed, offset));
    if (own.generator == TRISPAWN_GENERATOR_MTGP32)
        return first == 0 ? seed_mtgp32(context, &own, seed)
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
    TS_TRY(ts_generator_tables(context, own.generator, own.memory, &job.tables));
    return TS_BACKEND(own.memory, seed)(context, &job);
}
