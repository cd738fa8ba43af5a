/* GIF, MP4 and WebM, which the ffmpeg program makes from raw frames. */
#ifndef TRISPAWN_CLI_BATCH_FFMPEG_H
#define TRISPAWN_CLI_BATCH_FFMPEG_H

#include "cli/batch/series.h"

enum { CLI_PIPE_BYTES = 1 << 20 }; /* more than the default, for fewer switches */

bool cli_is_video(const char *path);

/* Makes a checked series of raw frames, and reports a failure. */
trispawn_status cli_write_video(cli_series *series);

#endif
