/* A scene's particles a piece at a time, so that any count fits in memory. */
#ifndef CLI_SLICES_H
#define CLI_SLICES_H

#include "cli/cli.h"

enum { CLI_SLICE_PARTICLES = 1 << 16 };

typedef trispawn_status (*cli_slice_fn)(void *user, const trispawn_particles *slice);

/* Hands over host particles in order, and shows progress. */
trispawn_status cli_for_each_slice(trispawn_context *context, const trispawn_spawn_desc *scene,
                                   cli_slice_fn take, void *user);

/* Elements `first` to first + count - 1 of the arrays. */
trispawn_particles cli_slice_of(const trispawn_particles *particles, uint64_t first,
                                uint64_t count);

#endif
