/* The text of --annotate yolo. Each function appends to `text`. */
#ifndef CLI_BATCH_YOLO_H
#define CLI_BATCH_YOLO_H

#include "cli/batch/spool.h"

#define CLI_YOLO_YAML "data.yaml"
/* The YAML names this list and not the folder, whose id maps would be taken for pictures. */
#define CLI_YOLO_LIST "pictures.txt"

/* A line of a picture's file. */
trispawn_status cli_yolo_box(cli_bytes *text, const cli_series *series, uint32_t kind,
                             const trispawn_mask *mask);

/* A line of the list. */
trispawn_status cli_yolo_picture(cli_bytes *text, const cli_series *series, uint64_t number);

trispawn_status cli_yolo_yaml(cli_bytes *text, const cli_series *series);

/* How many pictures the list has, from the first bytes of the YAML as a string. */
uint64_t cli_yolo_pictures(const char *head);

#endif
