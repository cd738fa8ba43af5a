/* trispawn batch and trispawn animate: from flags to a series. */
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/batch/crew.h"
#include "cli/batch/manifest.h"
#include "cli/batch/tar.h"

enum { FOLDER_SCENES = 1000, PIPE_BYTES = 1 << 20 };

static const uint64_t MAX_SCENES = 1000000000000; /* so that annotation ids fit 64 bits */
static const uint64_t MAX_FRAMES = 1 << 24;       /* so that a float32 time tells them apart */

static trispawn_status read_common(cli_call *call, cli_series *series, const char *count_flag,
                                   uint64_t max_count) {
    const char *count;
    *series = (cli_series){.call = call,
                           .shard = {.count = 1},
                           .scene = TRISPAWN_SPAWN_DESC_INIT,
                           .draw = TRISPAWN_DRAW_DESC_INIT,
                           .frame = TRISPAWN_FRAME_INIT,
                           .encode = TRISPAWN_ENCODE_DESC_INIT};
    series->encode.format = TRISPAWN_FORMAT_PNG;
    CLI_TRY(trispawn_recipe_resolve(call->context, call->recipe, &series->scene, &series->draw,
                                    &series->frame));
    CLI_TRY(cli_encode_flags(call, &series->encode));
    CLI_TRY(cli_required(call, count_flag, &count));
    CLI_TRY(cli_integer(call, count_flag, 1, max_count, &series->count));
    CLI_TRY(cli_required(call, "output", &series->folder));
    size_t length = strlen(series->folder);
    if (length == 0 || length > CLI_MAX_FOLDER_BYTES)
        return cli_invalid("the output's path must have 1 to %d bytes", CLI_MAX_FOLDER_BYTES);
    return TRISPAWN_OK;
}

/* Everything that can be refused is refused before a file is made. */
static trispawn_status run_series(cli_series *series) {
    trispawn_context *context = series->call->context;
    uint64_t pictures = cli_shard_pictures(series);
    if (series->form != CLI_FORM_RAW)
        CLI_TRY(trispawn_check_encode(context, &series->encode, &series->frame, NULL));
    CLI_TRY(trispawn_choose_memory(context, &series->scene, &series->draw, &series->frame,
                                   CLI_MAX(pictures, 1), &series->frame.memory));
    if (series->form != CLI_FORM_RAW)
        CLI_TRY(cli_claim_folder(series));
    cli_note_shard(series->call, &series->shard);
    if (pictures > 0)
        return cli_make_series(series);
    cli_note("shard %" PRIu64 "/%" PRIu64 " has nothing to do: shards take whole %s of %" PRIu64
             " scenes",
             series->shard.index, series->shard.count,
             series->form == CLI_FORM_TARS ? "tars" : "folders", series->part_size);
    return TRISPAWN_OK;
}

static trispawn_status run_batch(cli_call *call) {
    static const char *const FORMS[] = {
        [CLI_FORM_FOLDERS] = "folder", [CLI_FORM_TARS] = "tar", NULL};
    cli_series series;
    int form = CLI_FORM_FOLDERS;
    CLI_TRY(read_common(call, &series, "scenes", MAX_SCENES));
    CLI_TRY(cli_choice(call, "format", FORMS, &form));
    CLI_TRY(cli_read_shard(call, &series.shard));
    series.form = (cli_series_form)form;
    series.labels = cli_value(call, "labels");
    series.part_size = FOLDER_SCENES;
    CLI_TRY(cli_integer(call, "tar-scenes", 1, CLI_MAX_TAR_SCENES, &series.part_size));
    if (cli_value(call, "tar-scenes") && series.form != CLI_FORM_TARS)
        return cli_invalid("--tar-scenes needs --format tar");
    if (strcmp(series.folder, "-") == 0)
        return cli_invalid("batch writes a folder, not stdout; give -o DIR");
    /* The scene in a recipe is that of the one picture that it came from. */
    series.first = cli_value(call, "scene") ? series.scene.scene : 0;
    if (series.count - 1 > UINT64_MAX - series.first)
        return cli_invalid("scenes is %" PRIu64 ", which runs past the last scene, 2^64 - 1",
                           series.count);
    if (series.labels && series.scene.count > TRISPAWN_MAX_IDS)
        return cli_invalid("count is %" PRIu64 ", past the limit of %d for --labels",
                           series.scene.count, TRISPAWN_MAX_IDS);
    if (!cli_value(call, "scene"))
        CLI_TRY(trispawn_recipe_set(call->context, call->recipe, "scene", "0"));
    return run_series(&series);
}

static trispawn_status run_animate(cli_call *call) {
    cli_series series;
    CLI_TRY(read_common(call, &series, "frames", MAX_FRAMES));
    series.part_size = series.count;
    series.form = strcmp(series.folder, "-") == 0 ? CLI_FORM_RAW : CLI_FORM_FRAMES;
    if (!cli_value(call, "time")) {
        series.draw.time = 0;
        CLI_TRY(trispawn_recipe_set(call->context, call->recipe, "time", "0"));
    }
    if (series.form == CLI_FORM_RAW) {
        CLI_TRY(cli_sink_open(&(cli_sink){0}, call->context, "-", true));
        (void)fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_BYTES); /* fewer switches, if it is a pipe */
        if (series.frame.channels == 4)
            cli_note("the background has transparency, so the raw frames are rgba, not rgb24");
    }
    return run_series(&series);
}

static const cli_flag *const BATCH_FLAGS[] = {
    &(cli_flag){"output", "DIR", NULL, "the folder; running again resumes it"},
    &(cli_flag){"scenes", "N", NULL, "how many: scenes 0 to N-1, or from --scene on"},
    &(cli_flag){"format", "folder|tar", "folder", "folders of 1,000 PNGs, or WebDataset tars"},
    &(cli_flag){"tar-scenes", "N", "1000", "the scenes in each tar"},
    &(cli_flag){"labels", NULL, NULL, "also write id maps, and boxes as COCO JSON"},
    &(cli_flag){"shard", "I/N|auto", "0/1", "this process's share; auto asks MPI or Slurm"},
    &cli_encoder_flag,
    NULL};

const cli_command cli_batch = {.name = "batch",
                               .usage = "[options] --scenes N -o DIR",
                               .summary = "draw many scenes, as a data set",
                               .example = "--size 256x256 --scenes 10000 --labels -o scenes",
                               .flags = BATCH_FLAGS,
                               .stages = TRISPAWN_STAGE_SPAWN | TRISPAWN_STAGE_DRAW,
                               .choose_device = cli_set_up_shard,
                               .run = run_batch};

static const cli_flag *const ANIMATE_FLAGS[] = {
    &(cli_flag){"output", "DIR", NULL, "a folder of PNGs; - is raw RGB on stdout, for ffmpeg"},
    &(cli_flag){"frames", "N", NULL, "how many: times 0 to N-1, or from --time on"},
    &cli_encoder_flag, NULL};

const cli_command cli_animate = {.name = "animate",
                                 .usage = "[options] --frames N -o DIR",
                                 .summary = "draw the frames of one scene as it spins",
                                 .example = "--preset confetti --frames 120 -o frames",
                                 .flags = ANIMATE_FLAGS,
                                 .stages = TRISPAWN_STAGE_SPAWN | TRISPAWN_STAGE_DRAW,
                                 .run = run_animate};
