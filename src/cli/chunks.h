/* A scene's particles a piece at a time, so that any count fits in memory. */
#ifndef CLI_CHUNKS_H
#define CLI_CHUNKS_H

#include "cli/cli.h"

enum { CLI_CHUNK_PARTICLES = 1 << 16 };

typedef trispawn_status (*cli_chunk_fn)(void *user, const trispawn_particles *chunk);

/* Hands over host particles in order, and shows progress. */
trispawn_status cli_for_each_chunk(trispawn_context *context, const trispawn_spawn_desc *scene,
                                   cli_chunk_fn take, void *user);

#endif
