/* --labels: every triangle of a part as COCO JSON, written as a stream, since there may be
 * billions.
 */
#ifndef CLI_BATCH_LABELS_H
#define CLI_BATCH_LABELS_H

#include "cli/batch/spool.h"
#include "cli/slices.h"

/* What shows of one triangle. The box is half open, and means nothing while `pixels` is 0. */
typedef struct cli_sighting {
    uint64_t pixels;
    uint32_t left, top, right, bottom;
} cli_sighting;

typedef struct cli_labeller {
    const cli_series *series;
    cli_slicer slicer;                /* with a context of its own, for the CPU */
    trispawn_context *context;        /* the worker's, which reads the id maps */
    uint32_t group;                   /* of pictures, read at a time */
    trispawn_buffer *found, *fetched; /* their areas and boxes: beside the maps, and on the host */
    cli_sighting *sightings;          /* [group][particles of a scene] */
    float *corners;                   /* of the slice in hand */
} cli_labeller;

/* For lots of up to `most` pictures. After a failure, too, it must be closed. */
trispawn_status cli_open_labeller(cli_labeller *labeller, const cli_series *series,
                                  trispawn_context *context, uint32_t most);
void cli_close_labeller(cli_labeller *labeller);

/* Writes the share of the spool's lot, whose id maps are `ids`, packed. */
trispawn_status cli_write_labels(const cli_labeller *labeller, cli_spool *json,
                                 const trispawn_frame *ids);

/* How many scenes a file holds, from its first bytes as a string. */
uint64_t cli_labelled_scenes(const char *head);

#endif
