/* Labelling: from id maps to what shows of each shape. Include <trispawn.h>.
 *
 * An id map is a frame that TRISPAWN_RULE_IDS has drawn, of fewer than 2^31 pixels a picture. The
 * work runs where it is. Shape i has the id i + 1, and ids above the count are passed over. */
#ifndef TRISPAWN_LABEL_H
#define TRISPAWN_LABEL_H

#include "draw.h"

/* Fills arrays in the memory of `ids`, for `count` shapes a picture:
 *
 *   areas  [pictures][count]     its visible pixels
 *   boxes  [pictures][count][4]  x0, y0, x1, y1 round them, with x0 <= x < x1; zeros if it has none
 */
TRISPAWN_API trispawn_status trispawn_label(trispawn_context *context, const trispawn_frame *ids,
                                            uint32_t count, int32_t *areas, int32_t *boxes);

/* What shows of one shape. It belongs to the library. */
typedef struct trispawn_mask {
    uint32_t id;
    int32_t area, box[4];
    /* Its pixels as the "counts" of COCO's compressed run-length code, with no terminator. The
     * letters are '0' to 'o', so in JSON a backslash among them must be doubled. */
    const char *counts;
    size_t bytes;
} trispawn_mask;

/* Receives a picture's masks, by rising id, which are valid until it returns. As with
 * trispawn_receive_fn, it is called in order and returns 0 to go on. */
typedef int (*trispawn_masks_fn)(void *user, uint32_t picture, const trispawn_mask *masks,
                                 size_t count);

/* Gives the mask of each shape with at least `min_area` visible pixels, and at least one, and
 * returns when all have been received. From the GPU only these results are copied. */
TRISPAWN_API trispawn_status trispawn_label_masks(trispawn_context *context,
                                                  const trispawn_frame *ids, uint32_t count,
                                                  uint32_t min_area, trispawn_masks_fn receive,
                                                  void *user);

#define TRISPAWN_MAX_CATEGORIES 256 /* TRISPAWN_MAX_SHAPES in each of TRISPAWN_MAX_LAYERS */

/* Lists the different shapes that layers of scenes can have, in the order in which they name them.
 * Entry k is category k + 1. `kinds` has room for TRISPAWN_MAX_CATEGORIES. */
TRISPAWN_API trispawn_status trispawn_list_categories(trispawn_context *context,
                                                      const trispawn_layer *layers,
                                                      uint32_t layer_count, trispawn_shape *kinds,
                                                      uint32_t *count);

/* Fills `categories`, in `memory`, with that of every particle of a batch of such pictures, in the
 * order of their ids: [pictures][the layers' counts together]. One past a cutoff gets 0. */
TRISPAWN_API trispawn_status trispawn_categories(trispawn_context *context,
                                                 const trispawn_layer *layers, uint32_t layer_count,
                                                 uint32_t pictures, trispawn_memory memory,
                                                 int32_t *categories);

#endif
