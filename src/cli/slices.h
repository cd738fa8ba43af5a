/* A picture's particles a piece at a time, so that any count fits in memory. */
#ifndef TRISPAWN_CLI_SLICES_H
#define TRISPAWN_CLI_SLICES_H

#include "cli/picture.h"

enum { CLI_SLICE_PARTICLES = 1 << 16 };

/* Room on the host for a slice of any layer. */
typedef struct cli_slicer {
    trispawn_context *context;
    trispawn_particles room; /* has every array that one of the layers needs */
    trispawn_buffer *buffer;
    bool moves; /* to the picture's time; or else the particles are as at birth */
    bool shows_progress;
} cli_slicer;

/* It takes slices of up to `count`. Close it by destroying its buffer. */
trispawn_status cli_open_slicer(cli_slicer *slicer, const cli_picture *picture, uint32_t count);

typedef trispawn_status (*cli_slice_fn)(void *user, uint32_t layer,
                                        const trispawn_particles *slice);

/* Hands over the particles from the bottom up. */
trispawn_status cli_for_each_slice(const cli_slicer *slicer, const cli_picture *picture,
                                   cli_slice_fn take, void *user);

/* Elements `first` to first + count - 1 of the arrays. */
trispawn_particles cli_slice_of(const trispawn_particles *particles, uint64_t first,
                                uint64_t count);

#endif
