/* trispawn batch: from flags to a series of scenes. */
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/batch/plan.h"

enum { FOLDER_SCENES = 1000 };
static const uint64_t MAX_SCENES = 1000000000000; /* so that annotation ids fit 64 bits */

static trispawn_status plan_labels(cli_series *series) {
    if (cli_annotates(series))
        return cli_invalid("--labels and --annotate cannot be used together: use --annotate");
    if (series->shapes > TRISPAWN_MAX_IDS)
        return cli_invalid("count is %" PRIu64 ", past the limit of %d for --labels",
                           series->shapes, TRISPAWN_MAX_IDS);
    for (uint32_t i = 0; i < series->picture.layers; i++)
        if (series->picture.scenes[i].shape_count)
            return cli_invalid("--labels describes only triangles: use --annotate");
    series->labels = series->writes[CLI_FILE_IDS] = true;
    return TRISPAWN_OK;
}

static trispawn_status run_batch(cli_call *call) {
    cli_series series;
    const char *scenes;
    CLI_TRY(cli_required(call, "scenes", &scenes));
    CLI_TRY(cli_plan_series(call, &series));
    CLI_TRY(cli_integer(call, "scenes", 1, MAX_SCENES, &series.count));
    series.form = CLI_FORM_FOLDERS;
    series.part_size = FOLDER_SCENES;
    CLI_TRY(cli_plan_tars(&series));
    if (strcmp(series.folder, "-") == 0)
        return cli_invalid("batch writes a folder, not stdout; give -o DIR");
    /* The scene in a recipe is that of the one picture that it came from. */
    series.first = cli_value(call, "scene") ? series.picture.scenes[0].scene : 0;
    if (series.count - 1 > UINT64_MAX - series.first)
        return cli_invalid("scenes is %" PRIu64 ", which runs past the last scene, 2^64 - 1",
                           series.count);
    if (cli_value(call, "labels"))
        CLI_TRY(plan_labels(&series));
    if (!cli_value(call, "scene"))
        CLI_TRY(trispawn_recipe_set(call->context, call->recipe, "scene", "0"));
    CLI_TRY(cli_check_series(&series));
    if (series.labels && isatty(STDERR_FILENO))
        cli_note("--labels lists hidden triangles too; for training, use --annotate ids,coco");
    return cli_run_series(&series);
}

static const cli_flag *const BATCH_FLAGS[] = {
    &(cli_flag){"output", "DIR", NULL, "the folder; running again resumes it"},
    &(cli_flag){"scenes", "N", NULL, "how many: scenes 0 to N-1, or from --scene on"},
    &(cli_flag){"format", "folder|tar", "folder", "folders of 1,000 PNGs, or WebDataset tars"},
    &cli_tar_scenes_flag,
    &cli_annotate_flag,
    &cli_min_area_flag,
    &(cli_flag){"labels", NULL, NULL, "also write id maps, and every triangle, hidden or not"},
    &cli_shard_flag,
    &cli_encoder_flag,
    NULL};

const cli_command cli_batch = {.name = "batch",
                               .usage = "[options] --scenes N -o DIR",
                               .summary = "draw many scenes, as a data set",
                               .example = "--size 256x256 --scenes 10000 --annotate coco -o scenes",
                               .flags = BATCH_FLAGS,
                               .stages = TRISPAWN_STAGE_SPAWN | TRISPAWN_STAGE_DRAW,
                               .choose_device = cli_set_up_shard,
                               .run = run_batch};
