/* trispawn render and trispawn draw: one picture, of a scene or of a table. */
#include "cli/render.h"

#include <stdlib.h>

#include "cli/tables/table.h"

typedef struct job {
    trispawn_context *context;
    trispawn_progress_fn progress;
    trispawn_requests *requests;
    trispawn_encode_desc encode;
    char *recipe;
    cli_sink sink;
    trispawn_status write_status;
} job;

static int write_bytes(void *user, const void *data, size_t bytes) {
    job *work = user;
    work->write_status = cli_sink_write(&work->sink, data, bytes);
    if (work->write_status == TRISPAWN_ERROR_FILE && work->sink.file)
        cli_error("%s", trispawn_last_error(work->context));
    return work->write_status != TRISPAWN_OK;
}

static int write_file(void *user, uint32_t index, const void *file, size_t bytes) {
    (void)index;
    return write_bytes(user, file, bytes);
}

static trispawn_status draw_and_encode(job *work, const trispawn_frame *frame) {
    trispawn_context *context = work->context;
    trispawn_set_progress(context, work->progress, "drawing");
    TS_TRY(cli_draw_requests(context, work->requests, frame));
    if (frame->memory == TRISPAWN_MEMORY_DEVICE)
        TS_TRY(trispawn_wait(context));
    trispawn_set_progress(context, work->progress, "encoding");
    work->encode.recipes = (const char *const *)&work->recipe;
    return trispawn_encode(context, &work->encode, frame, write_file, work);
}

static trispawn_status write_raster(job *work) {
    trispawn_frame frame = work->requests->frame;
    trispawn_buffer *pixels;
    TS_TRY(trispawn_alloc_frame(work->context, &frame, &pixels));
    trispawn_status status = draw_and_encode(work, &frame);
    trispawn_buffer_destroy(pixels);
    return status;
}

static trispawn_status write_picture(job *work, bool svg) {
    trispawn_requests *all = work->requests;
    if (svg) {
        trispawn_set_progress(work->context, work->progress, "writing");
        return trispawn_write_svg(work->context, &all->draw, all->layers, all->layer_count,
                                  &all->frame, work->recipe, write_bytes, work);
    }
    TS_TRY(cli_choose_memory(work->context, all, 1));
    trispawn_status status = write_raster(work);
    return ts_falls_back(work->context, status, &all->frame.memory) ? write_raster(work) : status;
}

bool cli_is_picture_name(const char *path) {
    return trispawn_format_of_path(path) != TRISPAWN_FORMAT_AUTO ||
           cli_has_extension(path, "svg") || cli_is_stream(path);
}

trispawn_status cli_picture_flags(const cli_call *call, const char *path,
                                  trispawn_encode_desc *encode) {
    encode->format = trispawn_format_of_path(path);
    TS_TRY(cli_encode_flags(call, encode));
    return cli_only_for(call, "encoder", !cli_has_extension(path, "svg"), "a PNG");
}

/* Everything that can be refused is refused before the work starts. */
trispawn_status cli_write_picture(cli_call *call, const char *path) {
    trispawn_requests requests;
    job work = {call->context, call->progress, &requests, TRISPAWN_ENCODE_DESC_INIT,
                .recipe = NULL};
    bool svg = cli_has_extension(path, "svg");
    if (!cli_is_picture_name(path))
        return cli_invalid("the output '%s' must end in .png, .jpg, .bmp, .tga or .svg", path);
    TS_TRY(cli_picture_flags(call, path, &work.encode));
    TS_TRY(cli_resolve(call, &requests));
    cli_note_pictures(&requests);
    if (requests.draw.rule == TRISPAWN_RULE_IDS && work.encode.format == TRISPAWN_FORMAT_JPEG)
        return cli_invalid("a JPEG would spoil an id map: use a PNG");
    if (!svg)
        TS_TRY(trispawn_check_encode(call->context, &work.encode, &requests.frame, NULL));
    TS_TRY(cli_sink_open(&work.sink, call->context, path, true));
    trispawn_status status = cli_recipe_text(call->recipe, &work.recipe);
    if (status == TRISPAWN_OK)
        status = write_picture(&work, svg);
    /* The options have been checked, so the fault is in a row. */
    if (status == TRISPAWN_ERROR_INVALID && call->table && !svg)
        status = cli_fail(TRISPAWN_ERROR_FILE, "%s: %s", call->table->name,
                          trispawn_last_error(call->context));
    free(work.recipe);
    return cli_sink_close(&work.sink, work.write_status ? work.write_status : status);
}

static trispawn_status run_render(cli_call *call) {
    const char *path;
    TS_TRY(cli_required(call, "output", &path));
    return cli_write_picture(call, path);
}

static trispawn_status run_draw(cli_call *call) {
    if (!cli_draws_table(call))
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
                                .stages = CLI_BOTH_STAGES,
                                .run = run_render};

const cli_command cli_draw = {.name = "draw",
                              .usage = "FILE.csv [options] -o picture.png",
                              .summary = "draw a CSV or NPY table; options give what it lacks",
                              .example = "particles.csv --outline white -o picture.svg",
                              .flags = FLAGS,
                              .stages = CLI_BOTH_STAGES,
                              .takes_file = true,
                              .run = run_draw};
