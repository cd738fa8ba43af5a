/* The one table of generators. A new one is a name in a list here, a row in generators.c, and the
 * functions that the back ends name after it, which do not build without them. */
#ifndef TS_RANDOM_GENERATORS_H
#define TS_RANDOM_GENERATORS_H

#include "core/context.h"

TS_BEGIN_C

/* In the order of trispawn_generator. The first list has those with a subsequence for each
 * particle. With TS_NAMED, a list gives the functions PREFIX##NAME, for an array of them. */
#define TS_SPAWNING_GENERATORS(X, prefix) X(prefix, philox) X(prefix, xorwow)
#define TS_GENERATORS(X, prefix)                                                                   \
    TS_SPAWNING_GENERATORS(X, prefix) X(prefix, mtgp32) X(prefix, minstd)
#define TS_NAMED(prefix, name) prefix##name,

/* Sets *tables to the context's copy, in `memory`, of what the generator's maths looks up. */
typedef trispawn_status ts_generator_tables_fn(trispawn_context *context, trispawn_memory memory,
                                               const uint32_t **tables);

typedef struct ts_generator {
    const char *name;
    uint64_t last_seed;
    uint64_t length;      /* of the stream of plain arrays, in words */
    bool skips;           /* a stream can start at any offset */
    bool spawns;          /* it is among TS_SPAWNING_GENERATORS */
    double spawn_seconds; /* for one particle, on one CPU thread */
    struct {
        size_t bytes, alignment; /* of one; 0 bytes if cuRAND has none */
        size_t shared_bytes;     /* that follow the last */
        uint64_t most;
    } states;
    ts_generator_tables_fn *tables; /* or NULL */
} ts_generator;

/* NULL for a value that is no generator. */
const ts_generator *ts_generator_of(trispawn_generator generator);

/* Refuses a value that is no generator, and a seed or an offset that it cannot take. */
trispawn_status ts_check_generator(trispawn_context *context, trispawn_generator generator,
                                   uint64_t seed, uint64_t offset);

/* For a checked generator. It sets NULL for one that has no tables. */
trispawn_status ts_generator_tables(trispawn_context *context, trispawn_generator generator,
                                    trispawn_memory memory, const uint32_t **tables);

TS_END_C

#endif
