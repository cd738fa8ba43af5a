/* A part's labels as COCO JSON, written as a stream, since a part may hold billions of them. */
#ifndef CLI_BATCH_COCO_H
#define CLI_BATCH_COCO_H

#include "cli/batch/spool.h"
#include "cli/slices.h"

/* What shows of one triangle. The box is half open, and means nothing while `pixels` is 0. */
typedef struct cli_sighting {
    uint64_t pixels;
    uint32_t left, top, right, bottom;
} cli_sighting;

typedef struct cli_labeller {
    const cli_series *series;
    cli_slicer slicer;       /* with a context of its own, for the CPU */
    cli_sighting *sightings; /* [particles of a scene] */
    float *corners;          /* of the slice in hand */
} cli_labeller;

/* After a failure, too, it must be closed. */
trispawn_status cli_open_labeller(cli_labeller *labeller, const cli_series *series);
void cli_close_labeller(cli_labeller *labeller);

/* Writes the share of the spool's lot, whose id maps are `ids`: packed RGB, on the host. */
trispawn_status cli_write_coco(const cli_labeller *labeller, cli_spool *json, const uint8_t *ids);

/* How many scenes a file holds, from its first bytes as a string. */
uint64_t cli_coco_scenes(const char *head);

#endif
