/* Backgrounds that differ from scene to scene. They are laid in the frames, and then drawn over. */
#ifndef TRISPAWN_DRAW_GROUND_H
#define TRISPAWN_DRAW_GROUND_H

#include "core/backend.h"
#include "core/pixels.h"
#include "spawn/later.h"

TS_BEGIN_C

typedef struct ts_grounds {
    trispawn_frame frame;
    uint64_t seed, scene;       /* of the first picture */
    trispawn_pixel_table table; /* a picture, or one row of colours without alpha */
    bool crops;
} ts_grounds;

/* The word for the first pixel of a row. */
TS_INLINE const unsigned *ts_ground_row(const ts_grounds *grounds, uint32_t picture, uint32_t y) {
    const trispawn_pixel_table *table = &grounds->table;
    unsigned words[4];
    trispawn_philox(trispawn_scene_seed(grounds->seed, grounds->scene + picture), 0,
                    ts_later_block(TS_LATER_BACKGROUND), words);
    if (!grounds->crops)
        return table->words + ts_one_of(table->width, words[0]);
    size_t row = y + ts_one_of(table->height - grounds->frame.height + 1, words[1]);
    return table->words + row * table->width +
           ts_one_of(table->width - grounds->frame.width + 1, words[0]);
}

TS_INLINE void ts_lay_pixel(const ts_grounds *grounds, const unsigned *row, uint32_t picture,
                            uint32_t x, uint32_t y) {
    ts_write_pixel(&grounds->frame, picture, x, y,
                   (int32_t)(grounds->crops ? row[x] : row[0] | 255u << 24));
}

typedef trispawn_status ts_lay_grounds_fn(trispawn_context *context, const ts_grounds *grounds);
TS_BACKEND_DECLARE(ts_lay_grounds_fn, lay_grounds);

TS_END_C

#endif
