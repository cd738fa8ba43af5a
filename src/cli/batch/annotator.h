/* From a lot's id maps to its COCO and YOLO annotations. */
#ifndef CLI_BATCH_ANNOTATOR_H
#define CLI_BATCH_ANNOTATOR_H

#include "cli/batch/easel.h"
#include "cli/batch/filer.h"

typedef struct cli_annotator {
    cli_easel *easel;
    cli_filer *filer;
    cli_spool *fragment; /* a folder's COCO annotations go here, while it has a file */
    /* Kinds and corners come from spawning the shapes again on the CPU, in a context of its own. */
    trispawn_context *context;
    trispawn_particles slices[TRISPAWN_MAX_LAYERS];
    trispawn_buffer *buffers[TRISPAWN_MAX_LAYERS];
    trispawn_contour *contours;
    cli_bytes coco, yolo; /* of the picture in hand */
} cli_annotator;

/* After a failure, too, it must be closed. */
trispawn_status cli_open_annotator(cli_annotator *annotator, cli_easel *easel, cli_filer *filer,
                                   cli_spool *fragment);
void cli_close_annotator(cli_annotator *annotator);

/* Files the annotations of the lot's picture `index`, which shows these masks. */
trispawn_status cli_annotate(cli_annotator *self, uint32_t index, const trispawn_mask *masks,
                             size_t count);

#endif
