/* trispawn render and trispawn draw: one picture, of a scene or of a table. */
#include <stdlib.h>
#include <string.h>

#include "cli/svg/svg.h"
#include "cli/tables/table.h"

typedef struct job {
    trispawn_context *context;
    cli_picture picture;
    cli_table *table; /* drawn in place of the scenes, or NULL */
    trispawn_encode_desc encode;
    bool svg;
    char *recipe;
    cli_sink sink;
    trispawn_status write_status;
} job;

static trispawn_status choose_format(job *work, const char *path) {
    work->svg = cli_has_extension(path, ".svg");
    work->encode.format = trispawn_format_of_path(path);
    if (work->encode.format != TRISPAWN_FORMAT_AUTO || work->svg || cli_is_stream(path))
        return TRISPAWN_OK;
    return cli_invalid("the output '%s' must end in .png, .jpg, .bmp, .tga or .svg", path);
}

static int write_file(void *user, uint32_t index, const void *file, size_t bytes) {
    (void)index;
    job *work = user;
    work->write_status = cli_sink_write(&work->sink, file, bytes);
    if (work->write_status == TRISPAWN_ERROR_FILE && work->sink.file)
        cli_error("%s", trispawn_last_error(work->context));
    return work->write_status != TRISPAWN_OK;
}

static trispawn_status draw_and_encode(job *work) {
    trispawn_context *context = work->context;
    const cli_picture *picture = &work->picture;
    trispawn_layer layers[TRISPAWN_MAX_LAYERS];
    cli_layers_of(picture, layers);
    for (uint32_t i = 0; work->table && i < picture->layers; i++) {
        layers[i].scene = NULL;
        layers[i].particles = work->table->has_corners ? NULL : &work->table->layers[i].particles;
        layers[i].triangles = work->table->has_corners ? &work->table->layers[i].triangles : NULL;
    }
    trispawn_set_progress(context, cli_progress, "drawing");
    CLI_TRY(
        trispawn_draw_layers(context, &picture->draw, layers, picture->layers, &picture->frame));
    if (work->picture.frame.memory == TRISPAWN_MEMORY_DEVICE)
        CLI_TRY(trispawn_wait(context));
    trispawn_set_progress(context, cli_progress, "encoding");
    work->encode.recipes = (const char *const *)&work->recipe;
    trispawn_status status =
        trispawn_encode(context, &work->encode, &work->picture.frame, write_file, work);
    return work->write_status != TRISPAWN_OK ? work->write_status : status;
}

static trispawn_status write_picture(job *work) {
    if (work->svg)
        return cli_write_svg(&work->sink, &work->picture, work->table, work->recipe);
    trispawn_buffer *pixels;
    CLI_TRY(trispawn_alloc_frame(work->context, &work->picture.frame, &pixels));
    trispawn_status status = draw_and_encode(work);
    trispawn_buffer_destroy(pixels);
    return status;
}

static trispawn_status write_picture_of_csv(job *work, const cli_call *call) {
    const char *path = call->file ? call->file : trispawn_recipe_get(call->recipe, "csv");
    if (!call->file && strcmp(path, "-") == 0)
        return cli_fail(TRISPAWN_ERROR_FILE, "the recipe's CSV came from a pipe; give it again, as "
                                             "in 'trispawn draw FILE.csv --recipe ...'");
    cli_table table;
    work->table = &table;
    work->picture.frame.memory = TRISPAWN_MEMORY_HOST;
    trispawn_status status = cli_load_table(work->context, path, &table);
    if (status == TRISPAWN_OK)
        status = cli_cut_table(&table, work->picture.layers, path);
    if (status == TRISPAWN_OK)
        status = write_picture(work);
    /* The options have been checked, so the fault is in a row. */
    if (status == TRISPAWN_ERROR_INVALID && !work->svg)
        status = cli_fail(TRISPAWN_ERROR_FILE, "%s: %s", path, trispawn_last_error(work->context));
    cli_free_table(&table);
    work->table = NULL;
    return status;
}

/* Everything that can be refused is refused before the work starts. */
static trispawn_status run_render(cli_call *call) {
    job work = {.context = call->context, .encode = TRISPAWN_ENCODE_DESC_INIT};
    bool from_csv = cli_draws_csv(call);
    const char *path;
    CLI_TRY(cli_resolve(call, cli_stages_drawn(call), &work.picture));
    CLI_TRY(cli_encode_flags(call, &work.encode));
    CLI_TRY(cli_required(call, "output", &path));
    CLI_TRY(choose_format(&work, path));
    if (work.picture.draw.rule == TRISPAWN_RULE_IDS && work.encode.format == TRISPAWN_FORMAT_JPEG)
        return cli_invalid("a JPEG would spoil an id map: use a PNG");
    if (!work.svg)
        CLI_TRY(trispawn_check_encode(call->context, &work.encode, &work.picture.frame, NULL));
    else if (work.picture.draw.rule == TRISPAWN_RULE_IDS)
        return cli_invalid("an SVG cannot hold an id map: use a PNG");
    else if (work.picture.draw.shutter > 0)
        return cli_invalid("an SVG cannot hold the blur of --shutter: use a PNG, or --streak");
    CLI_TRY(cli_sink_open(&work.sink, call->context, path, true));
    trispawn_status status =
        from_csv ? TRISPAWN_OK : cli_choose_memory(call->context, &work.picture, 1);
    if (status == TRISPAWN_OK)
        status = cli_recipe_text(call->recipe, &work.recipe);
    if (status == TRISPAWN_OK)
        status = from_csv ? write_picture_of_csv(&work, call) : write_picture(&work);
    if (cli_falls_back(call, status, &work.picture.frame.memory))
        status = write_picture(&work);
    free(work.recipe);
    return cli_sink_close(&work.sink, status);
}

static trispawn_status run_draw(cli_call *call) {
    if (!cli_draws_csv(call))
        return cli_invalid("a CSV file is needed, or an NPY; usage: trispawn draw %s",
                           cli_draw.usage);
    return run_render(call);
}

static const cli_flag *const FLAGS[] = {
    &(cli_flag){"output", "FILE", NULL, ".png, .jpg, .bmp, .tga or .svg; - is a PNG on stdout"},
    &cli_encoder_flag, &cli_quality_flag, NULL};

const cli_command cli_render = {.name = "render",
                                .usage = "[options] -o picture.png",
                                .summary = "draw one scene",
                                .example = "--preset confetti --size 1920x1080 -o picture.png",
                                .flags = FLAGS,
                                .stages = TRISPAWN_STAGE_SPAWN | TRISPAWN_STAGE_DRAW,
                                .run = run_render};

const cli_command cli_draw = {.name = "draw",
                              .usage = "FILE.csv [options] -o picture.png",
                              .summary = "draw the particles or triangles in a CSV or NPY file",
                              .example = "particles.csv --outline white -o picture.svg",
                              .flags = FLAGS,
                              .stages = TRISPAWN_STAGE_DRAW,
                              .takes_file = true,
                              .run = run_draw};
