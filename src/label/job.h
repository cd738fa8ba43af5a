/* The jobs of labelling, as the back ends get them. */
#ifndef TRISPAWN_LABEL_JOB_H
#define TRISPAWN_LABEL_JOB_H

#include "core/backend.h"
#include "core/pixels.h"

TS_BEGIN_C

typedef struct ts_label_job {
    trispawn_frame ids;
    uint32_t count, min_area; /* the second is 1 or more */
    int32_t *areas, *boxes;   /* [pictures][count], and [4] */
    uint32_t *bytes;        /* [pictures][count]: of each mask's text; 0 if its area is too small */
    const uint64_t *starts; /* [pictures][count]: of that text */
    char *text;
} ts_label_job;

TS_INLINE uint32_t ts_id_at(const trispawn_frame *ids, size_t picture, size_t x, size_t y) {
    const uint8_t *pixel = ts_pixel_at(ids, picture, x, y);
    return pixel[0] | (uint32_t)pixel[ids->plane_pitch] << 8 |
           (uint32_t)pixel[2 * ids->plane_pitch] << 16;
}

typedef trispawn_status ts_label_fn(trispawn_context *context, const ts_label_job *job);

/* Sets the areas and the boxes. */
TS_BACKEND_DECLARE(ts_label_fn, find_boxes);

/* After that: sets the bytes or, if there is `text`, writes it. Until then the CPU's may be too
 * many. */
TS_BACKEND_DECLARE(ts_label_fn, code_masks);

TS_END_C

#endif
