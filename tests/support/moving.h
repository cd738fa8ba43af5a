/* Random scenes that move, and arrays for them, for the tests that demand equal bits. */
#ifndef TESTS_MOVING_H
#define TESTS_MOVING_H

#include "support.h"

/* Any valid mix of the options of motion and shapes. A `loop` of 0 is none. */
trispawn_spawn_desc random_scene(uint64_t *random, uint32_t width, uint32_t height, uint32_t loop);

/* Adds any mix of turbulence, an orbit and path-over-life that the scene can take. */
void choose_flow(uint64_t *random, trispawn_spawn_desc *scene);

/* Each replaces the scene's shapes, or its mesh. */
void choose_shapes(uint64_t *random, trispawn_spawn_desc *scene);
void choose_mesh(uint64_t *random, trispawn_spawn_desc *scene);
void keep_to_triangles(trispawn_spawn_desc *scene);

/* Memory that starts with a known pattern, so that a stray write shows in a comparison. */
typedef struct block {
    trispawn_context *context;
    trispawn_memory memory;
    size_t bytes;
    uint8_t *data;
    trispawn_buffer *buffer;
} block;

block new_block(trispawn_context *context, trispawn_memory memory, size_t bytes);

/* Frees both. `round` is for the message. */
void assert_blocks_equal(block wanted, block found, int round);

/* Points `particles` at a new block with the scene's arrays. Each float array starts `skew` floats
 * past a multiple of 64 bytes. */
block new_arrays(trispawn_context *context, trispawn_memory memory,
                 const trispawn_spawn_desc *scene, size_t skew, size_t color_pitch,
                 trispawn_particles *particles);

#endif
