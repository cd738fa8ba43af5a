/* The text of --annotate coco. Each function appends to `json`. */
#ifndef CLI_BATCH_COCO_H
#define CLI_BATCH_COCO_H

#include "cli/batch/spool.h"

/* A file is its opening, its images, CLI_COCO_MIDDLE, its annotations and CLI_COCO_END. Each image
 * and annotation starts with a comma, which the first of its list must lose. */
#define CLI_COCO_MIDDLE "],\n\"annotations\":["
#define CLI_COCO_END "]}\n"

trispawn_status cli_coco_opening(cli_bytes *json, const cli_series *series, uint64_t pictures);
trispawn_status cli_coco_image(cli_bytes *json, const cli_series *series, uint64_t number);
trispawn_status cli_coco_annotation(cli_bytes *json, const cli_series *series, uint64_t number,
                                    uint32_t kind, const trispawn_mask *mask,
                                    const trispawn_contour *contour);

/* How many pictures a file holds, from its first bytes as a string. */
uint64_t cli_coco_pictures(const char *head);

#endif
