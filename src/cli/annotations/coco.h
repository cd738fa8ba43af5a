/* The text of --annotate coco. Each function appends to `json`. */
#ifndef TS_CLI_ANNOTATIONS_COCO_H
#define TS_CLI_ANNOTATIONS_COCO_H

#include "cli/batch/series.h"

/* A file is its opening, its images, CLI_COCO_MIDDLE, its annotations and an end. Each image and
 * annotation starts with a comma, which the first of its list must lose. */
#define CLI_COCO_START "{\"info\":{\"pictures\":"
#define CLI_COCO_MIDDLE "],\n\"annotations\":["
#define CLI_COCO_END "]}\n"

/* What shows of a shape, or of one piece of a wrapped shape. */
typedef struct cli_instance {
    uint64_t number; /* of its picture */
    const trispawn_mask *mask;
    uint32_t shape_id, category;
    uint64_t track; /* 0 outside an animation */
    trispawn_contour *contour;
} cli_instance;

trispawn_status cli_coco_opening(cli_bytes *json, const cli_series *series, uint64_t pictures);
trispawn_status cli_coco_image(cli_bytes *json, const cli_series *series, uint64_t number);
trispawn_status cli_coco_annotation(cli_bytes *json, const cli_series *series,
                                    const cli_instance *instance);

#endif
