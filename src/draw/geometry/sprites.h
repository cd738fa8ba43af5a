/* Which picture of a set each particle takes. It follows from the particle's index. */
#ifndef TS_DRAW_GEOMETRY_SPRITES_H
#define TS_DRAW_GEOMETRY_SPRITES_H

#include <stdbool.h>
#include <trispawn.h>
#include <trispawn/math/extra.h>

#include "core/linkage.h"

/* A picture as drawing reads it: packed pixels, in the back end's memory. */
typedef struct ts_texture {
    const uint32_t *texels;
    uint32_t width, height;
} ts_texture;

/* For arrays that hold `each` particles of one scene after another. */
typedef struct ts_sprites {
    const ts_texture *textures;  /* [count] */
    uint64_t seed, scene, first; /* of element 0; the seed has the layer's name in it */
    uint32_t count;
    bool fits; /* a box takes its picture's proportions */
    uint64_t each;
} ts_sprites;

TS_INLINE uint32_t ts_choose_sprite(uint64_t scene_seed, uint64_t index, uint32_t count) {
    unsigned words[4];
    trispawn_philox(scene_seed, index, trispawn_extra_block(TRISPAWN_EXTRA_SPRITE), words);
    return trispawn_one_of(count, words[TRISPAWN_EXTRA_SPRITE % 4]);
}

TS_INLINE uint32_t ts_sprite_at(const ts_sprites *sprites, size_t i) {
    return ts_choose_sprite(trispawn_scene_seed(sprites->seed, sprites->scene + i / sprites->each),
                            sprites->first + i % sprites->each, sprites->count);
}

/* The half sides of a box with a picture's proportions, in radii. */
TS_INLINE void ts_fit_box(uint32_t width, uint32_t height, float box[2]) {
    float longer = (float)TS_MAX(width, height);
    box[0] = (float)width / longer;
    box[1] = (float)height / longer;
}

#endif
