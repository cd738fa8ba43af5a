/* The files that hold a whole animation. */
#ifndef TS_CLI_VIDEO_VIDEO_H
#define TS_CLI_VIDEO_VIDEO_H

#include <math.h>

#include "cli/batch/plan.h"

typedef struct cli_video cli_video;

typedef struct cli_video_format {
    const char *extension;
    /* Makes the file, and reports a failure. */
    trispawn_status (*write)(cli_video *video);
    uint32_t quality; /* its default; 0 if it has none */
    uint32_t longest_side;
    bool counts_plays;
} cli_video_format;

struct cli_video {
    cli_series *series;
    const cli_video_format *format;
    uint32_t quality;
};

/* Draws all the frames, and hands them to `take` in order, one or more at a time. */
static inline trispawn_status
cli_stream_frames(cli_series *series,
                  trispawn_status (*take)(void *user, const void *pixels, size_t bytes),
                  void *user) {
    series->stream = (cli_sink){.write = take, .user = user};
    return cli_run_stream(series);
}

/* A format counts time in ticks, and players stretch a frame of fewer than `least`. */
typedef struct cli_clock {
    double ticks_a_frame;
    uint64_t frames;
    uint32_t least;
} cli_clock;

static inline uint64_t cli_tick_of(const cli_clock *clock, uint64_t frame) {
    return (uint64_t)llround((double)frame * clock->ticks_a_frame);
}

/* The frame to show after `frame`, or else the number of frames. Those between are left out. */
static inline uint64_t cli_next_shown(const cli_clock *clock, uint64_t frame) {
    uint64_t next = frame + 1, earliest = cli_tick_of(clock, frame) + clock->least;
    while (next < clock->frames && cli_tick_of(clock, next) < earliest)
        next++;
    bool has_room = cli_tick_of(clock, next) + clock->least <= cli_tick_of(clock, clock->frames);
    return has_room ? next : clock->frames;
}

trispawn_status cli_write_gif(cli_video *video);
trispawn_status cli_write_webp(cli_video *video);
trispawn_status cli_write_with_ffmpeg(cli_video *video);
/* A sprite sheet: the frames in rows, in one picture. */
trispawn_status cli_write_sheet(cli_series *series);

/* Animates the call's recipe into `-o`, by its flags. Without --frames there are `frames`, or if
 * that is 0 as many as the recipe lasts. */
trispawn_status cli_write_animation(cli_call *call, uint64_t frames);
/* Whether the name is that of a file which can hold only an animation. */
bool cli_is_video_name(const char *path);

#endif
