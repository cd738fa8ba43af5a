#include <inttypes.h>
#include <stdlib.h>

#include "cli/batch/render_target.h"
#include "cli/video/video.h"

/* Cells past the last frame show the background. */
static trispawn_status draw_cells(cli_render_target *target, const trispawn_frame *sheet) {
    const cli_series *series = target->series;
    trispawn_particles none = TRISPAWN_PARTICLES_INIT;
    trispawn_frame cell = series->requests.frame;
    size_t columns = sheet->width / cell.width, cells = columns * (sheet->height / cell.height);
    cell.row_pitch = (size_t)sheet->width * sheet->channels;
    for (size_t i = 0; i < cells; i++) {
        cell.pixels = sheet->pixels + i / columns * cell.height * cell.row_pitch +
                      i % columns * cell.width * cell.channels;
        if (cli_progress("drawing", (double)i / (double)cells))
            return TRISPAWN_CANCELLED;
        TS_TRY(cli_aim_target(target, target->context, i));
        TS_TRY(i < series->count ? cli_draw_requests(target->context, &target->requests, &cell)
                                 : trispawn_draw_particles(target->context, &series->requests.draw,
                                                           &none, &cell));
    }
    return TRISPAWN_OK;
}

static trispawn_status draw_and_save(const cli_series *series, trispawn_frame sheet) {
    trispawn_context *context = series->call->context;
    cli_render_target target = {0};
    trispawn_buffer *pixels;
    sheet.memory = series->requests.frame.memory;
    TS_TRY(trispawn_alloc_frame(context, &sheet, &pixels));
    trispawn_status status = cli_open_target(&target, series, context, 1);
    if (status == TRISPAWN_OK)
        status = draw_cells(&target, &sheet);
    if (status == TRISPAWN_OK)
        status = trispawn_save(context, &series->encode, &sheet, series->folder);
    cli_close_target(&target);
    trispawn_buffer_destroy(pixels);
    return status;
}

trispawn_status cli_write_sheet(cli_series *series) {
    const cli_call *call = series->call;
    trispawn_frame sheet = series->requests.frame;
    uint64_t columns = 1;
    TS_TRY(cli_integer(call, "sheet", 1, TRISPAWN_MAX_SIDE, &columns));
    uint64_t width = columns * sheet.width,
             height = (series->count + columns - 1) / columns * sheet.height;
    if (TS_MAX(width, height) > TRISPAWN_MAX_SIDE)
        return cli_invalid("the sheet would be %" PRIu64 "x%" PRIu64
                           ", past the limit of %d px a side",
                           width, height, TRISPAWN_MAX_SIDE);
    sheet.width = (uint32_t)width;
    sheet.height = (uint32_t)height;
    series->form = CLI_FORM_RAW;
    series->encode.format = trispawn_format_of_path(series->folder);
    if (series->encode.format == TRISPAWN_FORMAT_AUTO)
        return cli_invalid("the sheet '%s' must end in .png, .jpg, .bmp or .tga", series->folder);
    TS_TRY(cli_encode_flags(call, &series->encode));
    TS_TRY(trispawn_check_encode(call->context, &series->encode, &sheet, NULL));
    TS_TRY(cli_check_series(series));
    char *recipe;
    TS_TRY(cli_recipe_text(call->recipe, &recipe));
    series->encode.recipes = (const char *const *)&recipe;
    trispawn_status status = draw_and_save(series, sheet);
    if (ts_falls_back(call->context, status, &series->requests.frame.memory))
        status = draw_and_save(series, sheet);
    series->encode.recipes = NULL;
    free(recipe);
    return status;
}
