/* Labelling: from id maps to what shows of each shape. Include <trispawn.h>.
 *
 * An id map is a frame that TRISPAWN_RULE_IDS has drawn, of fewer than 2^31 pixels a picture. The
 * work runs where it is. Shape i has the id i + 1, and ids above the count are passed over. */
#ifndef TRISPAWN_LABEL_H
#define TRISPAWN_LABEL_H

#include "draw.h"

/* The edges of a wrapped picture cut a shape into up to this many pieces. */
#define TRISPAWN_WRAP_PIECES 4

/* Draws pictures as trispawn_draw_layers does, and id maps of the shapes that can be seen in them.
 * A shape whose removal would change no pixel by more than 2 levels is left out of the map, where
 * it then occludes nothing; one that lies on another such shape may stay. Opaque sprites of a set,
 * or shapes of random colours, are not searched unless another layer is. The frames have one size,
 * count and memory, where the work runs.
 *
 * `pieces` is NULL, or gets the id map in which piece k of a wrapped shape has its id plus k times
 * the layers' counts together. Piece 0 holds the shape's centre. It may be `ids` itself. */
TRISPAWN_API trispawn_status trispawn_annotate(trispawn_context *context,
                                               const trispawn_draw_desc *desc,
                                               const trispawn_layer *layers, uint32_t count,
                                               const trispawn_frame *pictures,
                                               const trispawn_frame *ids,
                                               const trispawn_frame *pieces);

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

/* Receives a name, which is valid until it returns. It returns 0 to go on. */
typedef int (*trispawn_name_fn)(void *user, const char *name);

/* Lists the categories of layers of scenes, from 1 up, in the order in which they name them. A
 * shape's is its name as an option spells it, and a sprite's that of its picture in a set, or else
 * the fill_name of its layer's look. A set's are sorted by their bytes. */
TRISPAWN_API trispawn_status trispawn_list_categories(trispawn_context *context,
                                                      const trispawn_layer *layers,
                                                      uint32_t layer_count,
                                                      trispawn_name_fn receive, void *user);

/* Fills `categories`, in `memory`, with that of every particle of a batch of such pictures, in the
 * order of their ids: [pictures][pieces][the layers' counts together]. One past a cutoff gets 0.
 * `pieces` is 1, or TRISPAWN_WRAP_PIECES for the ids of pieces. */
TRISPAWN_API trispawn_status trispawn_categories(trispawn_context *context,
                                                 const trispawn_layer *layers, uint32_t layer_count,
                                                 uint32_t pictures, uint32_t pieces,
                                                 trispawn_memory memory, int32_t *categories);

#endif
