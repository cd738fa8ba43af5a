/* trispawn animate: from flags to a series of frames, and to what holds them. */
#include <stdlib.h>

#include "cli/video/video.h"

static trispawn_status write_apng(cli_video *video) {
    cli_series *series = video->series;
    TS_TRY(cli_sink_open(&series->stream, series->call->context, series->folder, true));
    return cli_sink_close(&series->stream, cli_run_stream(series));
}

static const cli_video_format FORMATS[] = {{"png", write_apng, 0, TRISPAWN_MAX_SIDE, true},
                                           {"apng", write_apng, 0, TRISPAWN_MAX_SIDE, true},
                                           {"gif", cli_write_gif, 80, 65535, true},
                                           {"webp", cli_write_webp, 80, 16383, true},
                                           {"mp4", cli_write_with_ffmpeg, 90, 16384, false},
                                           {"webm", cli_write_with_ffmpeg, 85, 16384, false},
                                           {"mov", cli_write_with_ffmpeg, 90, 16384, false}};

static const cli_video_format *format_of(const char *path) {
    for (size_t i = 0; i < TS_COUNT_OF(FORMATS); i++)
        if (cli_has_extension(path, FORMATS[i].extension))
            return &FORMATS[i];
    return NULL;
}

bool cli_is_video_name(const char *path) {
    return format_of(path) && !cli_has_extension(path, "png");
}

static trispawn_status write_video(cli_series *series, const cli_video_format *format) {
    const cli_call *call = series->call;
    const trispawn_frame *frame = &series->requests.frame;
    uint64_t quality = format->quality, plays = 0;
    double fps = series->encode.fps;
    TS_TRY(cli_integer(call, "quality", 1, 100, &quality));
    TS_TRY(cli_integer(call, "plays", 0, UINT16_MAX, &plays));
    TS_TRY(cli_number(call, "fps", 0.01, 1000, &fps));
    series->encode.fps = (float)fps;
    series->encode.plays = (uint32_t)plays;
    if (TS_MAX(frame->width, frame->height) > format->longest_side)
        return cli_invalid("the frames are %ux%u, past the limit of %u px a side for a .%s",
                           frame->width, frame->height, format->longest_side, format->extension);
    bool is_png = format->write == write_apng;
    series->form = is_png ? CLI_FORM_APNG : CLI_FORM_RAW;
    series->encode.film_frames = is_png ? (uint32_t)series->count : 0;
    TS_TRY(is_png ? cli_encode_flags(call, &series->encode)
                  : cli_only_for(call, "encoder", false, "a PNG"));
    TS_TRY(cli_check_series(series));
    return format->write(&(cli_video){series, format, (uint32_t)quality});
}

static trispawn_status write_raw(cli_series *series) {
    series->form = CLI_FORM_RAW;
    TS_TRY(cli_encode_flags(series->call, &series->encode));
    TS_TRY(cli_sink_open(&series->stream, series->call->context, "-", true));
    TS_TRY(cli_check_series(series));
    ts_widen_pipe(stdout);
    if (series->requests.frame.channels == 4)
        cli_note("the background has transparency, so the raw frames are rgba, not rgb24");
    return cli_run_stream(series);
}

static trispawn_status plan_frames(cli_call *call, cli_series *series, uint64_t frames) {
    const char *time = trispawn_recipe_get(call->recipe, "time");
    if (strcmp(time, "none") == 0 || ts_scan_word(&time, "spin:")) /* a table is to move */
        TS_TRY(trispawn_recipe_set(call->context, call->recipe, "time", *time == 'n' ? "0" : time));
    TS_TRY(cli_plan_series(call, series));
    series->start = strtod(trispawn_recipe_get(call->recipe, "time"), NULL);
    series->step = 1;
    TS_TRY(cli_number(call, "step", 1e-6, TRISPAWN_MAX_MOTION, &series->step));
    double lasts = frames ? (double)frames : ceil(series->requests.duration / series->step - 1e-9);
    series->count = (uint64_t)fmin(fmax(lasts, 0), TRISPAWN_MAX_FILM_FRAMES + 1);
    TS_TRY(cli_integer(call, "frames", 1, TRISPAWN_MAX_FILM_FRAMES, &series->count));
    series->part_size = series->count;
    if (series->count - 1 >= TRISPAWN_MAX_FILM_FRAMES)
        return cli_invalid("--frames is needed, since %s",
                           series->count ? "the scene lasts past the limit of 16777216"
                                         : "the scene has no --loop, and no --life to end it");
    return TRISPAWN_OK;
}

trispawn_status cli_write_animation(cli_call *call, uint64_t frames) {
    static const char *const OF_SETS[] = {"annotate", "min-area", "val", "format", "tar-scenes"};
    cli_series series;
    TS_TRY(plan_frames(call, &series, frames));
    const char *path = series.folder;
    bool sheet = cli_value(call, "sheet"), folder = !sheet && cli_is_folder_name(path);
    const cli_video_format *format = sheet || folder ? NULL : format_of(path);
    if (!sheet && !folder && !format && strcmp(path, "-") != 0)
        return cli_invalid("the output '%s' must end in .png, .gif, .webp, .mp4, .webm or .mov; a "
                           "picture needs --sheet, and a folder of that name a slash at its end",
                           path);
    if (!folder && series.shard.count > 1)
        return cli_invalid("shards can share only a folder of frames, not one file");
    for (size_t i = 0; i < TS_COUNT_OF(OF_SETS); i++)
        TS_TRY(cli_only_for(call, OF_SETS[i], folder, "a folder of frames; give -o DIR"));
    TS_TRY(cli_only_for(call, "plays", format && format->counts_plays, "a GIF, PNG or WebP"));
    if (format)
        return write_video(&series, format);
    if (cli_value(call, "fps"))
        cli_note("--fps has no effect here: only an animation's file holds it");
    return sheet ? cli_write_sheet(&series) : folder ? cli_run_folder(&series) : write_raw(&series);
}

static trispawn_status run(cli_call *call) {
    return cli_write_animation(call, 0);
}

static const cli_flag *const FLAGS[] = {
    &(cli_flag){
        "output", "FILE|DIR", NULL,
        ".png, .gif, .webp, .mp4, .webm or .mov, or a folder of PNGs; - is raw RGB on stdout"},
    &(cli_flag){"frames", "N", "the loop, or until the last death", "how many, from --time on"},
    &(cli_flag){"fps", "F", "30", "frames a second"},
    &(cli_flag){"step", "F", "1", "the time from one frame to the next"},
    &(cli_flag){"plays", "N", "0", "of a GIF, PNG or WebP; 0 is for ever"},
    &(cli_flag){"quality", "N", "80 to 90", "of a GIF, WebP, video or JPEG sheet, from 1 to 100"},
    &(cli_flag){"sheet", "COLUMNS", NULL, "write one picture of all the frames, in rows"},
    NULL};

static const cli_flag *const SET_FLAGS[] = {
    &(cli_flag){"format", "folder|tar", "folder", "in a folder: PNGs, or WebDataset tars"},
    &cli_tar_scenes_flag,
    &cli_annotate_flag,
    &cli_min_area_flag,
    &cli_val_flag,
    &cli_shard_flag,
    &cli_encoder_flag,
    NULL};

const cli_command cli_animate = {.name = "animate",
                                 .usage = "[FILE.csv] [options] -o clip.mp4",
                                 .summary = "draw the frames of a scene or a table as it moves",
                                 .example = "--preset fireworks -o fireworks.mp4",
                                 .flags = FLAGS,
                                 .rare_flags = SET_FLAGS,
                                 .stages = CLI_BOTH_STAGES,
                                 .first_topic = "Motion",
                                 .takes_file = true,
                                 .choose_device = cli_set_up_shard,
                                 .run = run};
