/* From a work item's masks to its COCO and YOLO annotations. */
#ifndef TS_CLI_ANNOTATIONS_ANNOTATOR_H
#define TS_CLI_ANNOTATIONS_ANNOTATOR_H

#include "cli/annotations/polygon.h"
#include "cli/batch/render_target.h"
#include "cli/batch/sample_writer.h"

typedef struct cli_annotator {
    cli_render_target *target;
    cli_sample_writer *writer;
    cli_ordered_buffer *fragment; /* takes the set's COCO annotations, while it has a file */
    /* Categories and corners come from the shapes' words, on the CPU, in a context of its own. */
    trispawn_context *context;
    trispawn_particles slices[TRISPAWN_MAX_LAYERS];
    trispawn_buffer *buffers[TRISPAWN_MAX_LAYERS];
    trispawn_contour *contours;
    cli_polygon polygon;
    /* Of the picture in hand: */
    uint64_t number;
    int32_t *categories; /* NULL if there is only one */
    cli_bytes coco, yolo;
} cli_annotator;

/* After a failure, too, it must be closed. */
trispawn_status cli_open_annotator(cli_annotator *self, cli_render_target *target,
                                   cli_sample_writer *writer, cli_ordered_buffer *fragment);
void cli_close_annotator(cli_annotator *self);

/* Writes the annotations of the work item's picture `index`, which shows these masks. */
trispawn_status cli_annotate(cli_annotator *self, uint32_t index, const trispawn_mask *masks,
                             size_t count);

#endif
