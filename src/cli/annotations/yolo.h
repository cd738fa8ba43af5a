/* The labels of --annotate yolo and yolo-seg. */
#ifndef TS_CLI_ANNOTATIONS_YOLO_H
#define TS_CLI_ANNOTATIONS_YOLO_H

#include "cli/annotations/polygon.h"
#include "cli/batch/series.h"

/* Each appends a line of a picture's file. */
trispawn_status cli_yolo_polygon(cli_bytes *text, const trispawn_frame *frame, uint32_t category,
                                 const cli_polygon *polygon);
trispawn_status cli_yolo_box(cli_bytes *text, const trispawn_frame *frame, uint32_t category,
                             const trispawn_mask *mask);

#endif
