#include "cli/batch/sheet.h"

#include <inttypes.h>
#include <stdlib.h>

/* Cells past the last frame show the background. */
static trispawn_status draw_cells(const cli_series *series, const trispawn_frame *sheet) {
    const cli_call *call = series->call;
    trispawn_spawn_desc nothing = TRISPAWN_SPAWN_DESC_INIT;
    trispawn_frame cell = series->picture.frame;
    size_t columns = sheet->width / cell.width, cells = columns * (sheet->height / cell.height);
    nothing.count = 0;
    nothing.seed = series->picture.draw.seed;
    nothing.scene = series->picture.draw.scene;
    cell.row_pitch = (size_t)sheet->width * sheet->channels;
    for (size_t i = 0; i < cells; i++) {
        cell.pixels = sheet->pixels + i / columns * cell.height * cell.row_pitch +
                      i % columns * cell.width * cell.channels;
        if (cli_progress("drawing", (double)i / (double)cells))
            return TRISPAWN_CANCELLED;
        CLI_TRY(cli_set_time(call->context, &series->picture, i, call->recipe));
        CLI_TRY(i < series->count
                    ? trispawn_render_recipe(call->context, call->recipe, 0, &cell)
                    : trispawn_render(call->context, &nothing, &series->picture.draw, &cell));
    }
    return TRISPAWN_OK;
}

static trispawn_status draw_and_save(const cli_series *series, trispawn_frame sheet) {
    trispawn_context *context = series->call->context;
    trispawn_buffer *pixels;
    sheet.memory = series->picture.frame.memory;
    CLI_TRY(trispawn_alloc_frame(context, &sheet, &pixels));
    trispawn_status status = draw_cells(series, &sheet);
    if (status == TRISPAWN_OK)
        status = trispawn_save(context, &series->encode, &sheet, series->folder);
    trispawn_buffer_destroy(pixels);
    return status;
}

trispawn_status cli_write_sheet(cli_series *series) {
    const cli_call *call = series->call;
    trispawn_frame sheet = series->picture.frame;
    uint64_t columns = 1;
    CLI_TRY(cli_integer(call, "sheet", 1, TRISPAWN_MAX_SIDE, &columns));
    uint64_t width = columns * sheet.width,
             height = (series->count + columns - 1) / columns * sheet.height;
    if (CLI_MAX(width, height) > TRISPAWN_MAX_SIDE)
        return cli_invalid("the sheet would be %" PRIu64 "x%" PRIu64
                           ", past the limit of %d px a side",
                           width, height, TRISPAWN_MAX_SIDE);
    sheet.width = (uint32_t)width;
    sheet.height = (uint32_t)height;
    series->encode.format = trispawn_format_of_path(series->folder);
    if (series->encode.format == TRISPAWN_FORMAT_AUTO)
        return cli_invalid("the sheet '%s' must end in .png, .jpg, .bmp or .tga", series->folder);
    CLI_TRY(trispawn_check_encode(call->context, &series->encode, &sheet, NULL));
    CLI_TRY(cli_choose_memory(call->context, &series->picture, series->count));

    char *recipe;
    CLI_TRY(cli_recipe_text(call->recipe, &recipe));
    series->encode.recipes = (const char *const *)&recipe;
    trispawn_status status = draw_and_save(series, sheet);
    if (cli_falls_back(call, status, &series->picture.frame.memory))
        status = draw_and_save(series, sheet);
    series->encode.recipes = NULL;
    free(recipe);
    return status;
}
