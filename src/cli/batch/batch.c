/* trispawn batch: from flags to a series of scenes. */
#include <inttypes.h>

#include "cli/batch/plan.h"

static const uint64_t MAX_SCENES = 1000000000000; /* so that annotation ids fit 64 bits */

static trispawn_status run_batch(cli_call *call) {
    cli_series series;
    const char *scenes;
    TS_TRY(cli_required(call, "scenes", &scenes));
    if (cli_draws_table(call))
        return cli_invalid("the recipe spawns nothing: it draws a table, or fitted shapes");
    TS_TRY(cli_plan_series(call, &series));
    TS_TRY(cli_integer(call, "scenes", 1, MAX_SCENES, &series.count));
    if (!cli_is_folder_name(series.folder))
        return cli_invalid("batch writes a folder, not a file or stdout; for a folder named '%s', "
                           "end it with a slash",
                           series.folder);
    series.first = series.requests.scenes[0].scene;
    if (series.count - 1 > UINT64_MAX - series.first)
        return cli_invalid("scenes is %" PRIu64 ", which runs past the last scene, 2^64 - 1",
                           series.count);
    return cli_run_folder(&series);
}

static const cli_flag *const BATCH_FLAGS[] = {
    &(cli_flag){"output", "DIR", NULL, "the folder; running again resumes it"},
    &(cli_flag){"scenes", "N", NULL, "how many: scenes 0 to N-1, or from --scene on"},
    &(cli_flag){"format", "folder|tar", "folder", "folders of 1,000 PNGs, or WebDataset tars"},
    &cli_tar_scenes_flag,
    &cli_annotate_flag,
    &cli_min_area_flag,
    &cli_val_flag,
    &cli_shard_flag,
    &cli_encoder_flag,
    NULL};

const cli_command cli_batch = {.name = "batch",
                               .usage = "[options] --scenes N -o DIR",
                               .summary = "draw many scenes, as a data set",
                               .example = "--size 256x256 --scenes 10000 --annotate coco -o scenes",
                               .flags = BATCH_FLAGS,
                               .stages = CLI_BOTH_STAGES,
                               .choose_device = cli_set_up_shard,
                               .run = run_batch};
