/* trispawn animate: from flags to a series of frames, and to what holds them. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/batch/ffmpeg.h"
#include "cli/batch/plan.h"
#include "cli/batch/sheet.h"

enum { SHARD_FRAMES = 8 }; /* a shard's run: short, since some stretches of a film cost more */

static trispawn_status read_film_flags(const cli_call *call, cli_series *series) {
    const char *fps = cli_value(call, "fps");
    char *end = NULL;
    series->count = series->picture.scenes[0].loop;
    CLI_TRY(cli_integer(call, "frames", 1, TRISPAWN_MAX_FILM_FRAMES, &series->count));
    if (series->count == 0)
        return cli_invalid("--frames is needed, since the scene has no --loop");
    series->part_size = series->count;
    series->encode.fps = fps ? strtof(fps, &end) : series->encode.fps;
    if (fps && (end == fps || *end))
        return cli_invalid("fps is '%s', but must be a number", fps);
    trispawn_encode_desc film = series->encode;
    film.film_frames = 1;
    return trispawn_check_encode(call->context, &film, &(trispawn_frame)TRISPAWN_FRAME_INIT, NULL);
}

static trispawn_status write_raw(cli_series *series) {
    series->form = CLI_FORM_RAW;
    CLI_TRY(cli_sink_open(&(cli_sink){0}, series->call->context, "-", true));
    CLI_TRY(cli_check_series(series));
    (void)fcntl(STDOUT_FILENO, F_SETPIPE_SZ, CLI_PIPE_BYTES);
    if (series->picture.frame.channels == 4)
        cli_note("the background has transparency, so the raw frames are rgba, not rgb24");
    return cli_run_series(series);
}

static trispawn_status write_png(cli_series *series) {
    cli_sink sink;
    series->form = CLI_FORM_FILM;
    series->encode.film_frames = (uint32_t)series->count;
    CLI_TRY(cli_check_series(series));
    CLI_TRY(cli_sink_open(&sink, series->call->context, series->folder, true));
    series->stream = sink.file;
    return cli_sink_close(&sink, cli_run_series(series));
}

static trispawn_status write_video(cli_series *series) {
    series->form = CLI_FORM_RAW;
    CLI_TRY(cli_check_series(series));
    return cli_write_video(series);
}

static trispawn_status write_folder(cli_series *series) {
    series->form = CLI_FORM_FRAMES;
    if (series->writes[CLI_FILE_COCO]) /* every run must cut its fragments alike */
        series->part_size = SHARD_FRAMES;
    else if (series->shard.count > 1)
        series->part_size = CLI_MAX(CLI_MIN(series->count / series->shard.count, SHARD_FRAMES), 1);
    CLI_TRY(cli_plan_tars(series));
    CLI_TRY(cli_check_series(series));
    return cli_run_series(series);
}

typedef trispawn_status writer_fn(cli_series *series);

/* A folder that exists stays one, whatever its name. */
static writer_fn *writer_for(const cli_call *call, const char *path) {
    struct stat about;
    if (cli_value(call, "sheet"))
        return cli_write_sheet;
    if (strcmp(path, "-") == 0)
        return write_raw;
    if (stat(path, &about) == 0 && S_ISDIR(about.st_mode))
        return write_folder;
    if (cli_has_extension(path, ".png") || cli_has_extension(path, ".apng"))
        return write_png;
    return cli_is_video(path) ? write_video : write_folder;
}

static trispawn_status run(cli_call *call) {
    cli_series series;
    if (!cli_value(call, "time")) /* or it is that of the one picture that the recipe came from */
        CLI_TRY(trispawn_recipe_set(call->context, call->recipe, "time", "0"));
    CLI_TRY(cli_plan_series(call, &series));
    series.animated = true;
    CLI_TRY(read_film_flags(call, &series));
    writer_fn *write = writer_for(call, series.folder);
    if (write != write_folder && series.shard.count > 1)
        return cli_invalid("shards can share only a folder of frames, not one file");
    for (const char *const *flag = (const char *const[]){"annotate", "format", "tar-scenes", NULL};
         *flag; flag++)
        if (write != write_folder && cli_value(call, *flag))
            return cli_invalid("--%s needs a folder of frames, not one file; give -o DIR", *flag);
    if (write != write_png && write != write_video && cli_value(call, "fps"))
        cli_note("--fps has no effect here: only a film's file holds it");
    return write(&series);
}

static const cli_flag *const FLAGS[] = {
    &(cli_flag){"output", "FILE|DIR", NULL,
                ".png, .gif, .mp4 or .webm, or a folder of PNGs; - is raw RGB on stdout"},
    &(cli_flag){"frames", "N", "the loop", "how many: times 0 to N-1, or from --time on"},
    &(cli_flag){"fps", "F", "30", "frames a second"},
    &(cli_flag){"sheet", "COLUMNS", NULL, "write one picture of all the frames, in rows"},
    &(cli_flag){"format", "folder|tar", "folder", "in a folder: PNGs, or WebDataset tars"},
    &cli_tar_scenes_flag,
    &cli_annotate_flag,
    &cli_min_area_flag,
    &cli_shard_flag,
    &cli_encoder_flag,
    &cli_quality_flag,
    NULL};

const cli_command cli_animate = {.name = "animate",
                                 .usage = "[options] -o film.png",
                                 .summary = "draw the frames of one scene as it moves",
                                 .example = "--preset fireworks -o fireworks.mp4",
                                 .flags = FLAGS,
                                 .stages = TRISPAWN_STAGE_SPAWN | TRISPAWN_STAGE_DRAW,
                                 .choose_device = cli_set_up_shard,
                                 .run = run};
