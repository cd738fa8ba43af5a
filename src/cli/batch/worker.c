/* One thread of a series: it takes a lot through drawing, labelling, encoding and writing, and then
 * takes the next. */
#include "cli/batch/worker.h"

#include <stdlib.h>

#include "cli/batch/annotator.h"
#include "cli/batch/labels.h"
#include "cli/batch/parts.h"
#include "cli/batch/tar.h"

typedef struct worker {
    const cli_series *series;
    trispawn_context *context;
    cli_dealer *dealer;
    cli_lane *lane;
    cli_lot lot;
    cli_easel easel;
    cli_filer filer;
    cli_annotator annotator;
    cli_labeller labeller;
    trispawn_buffer *host_pixels; /* to bring back a GPU's raw frames */
    cli_spool output, json;
    cli_file_kind encoding;
} worker;

static trispawn_status open_worker(worker *self, const trispawn_context_desc *desc, uint32_t most) {
    const cli_series *series = self->series;
    const trispawn_frame *frame = &series->picture.frame;
    CLI_TRY(trispawn_context_create(desc, &self->context));
    trispawn_context *context = self->context;
    trispawn_set_progress(context, cli_dealer_stopped, self->dealer);
    CLI_TRY(trispawn_set_stream(context, TRISPAWN_STREAM_PER_THREAD));
    CLI_TRY(cli_open_easel(&self->easel, series, context, most));
    if (frame->memory == TRISPAWN_MEMORY_DEVICE && series->form == CLI_FORM_RAW)
        CLI_TRY(trispawn_alloc(context, TRISPAWN_MEMORY_HOST, cli_picture_bytes(frame) * most,
                               &self->host_pixels));
    self->output.lot = self->json.lot = &self->lot;
    CLI_TRY(cli_open_filer(&self->filer, series, &self->output, most));
    if (cli_has_boxes(series))
        return cli_open_annotator(&self->annotator, &self->easel, &self->filer, &self->json);
    return series->labels ? cli_open_labeller(&self->labeller, series, context, most) : TRISPAWN_OK;
}

static void close_worker(worker *self) {
    cli_close_labeller(&self->labeller);
    cli_close_annotator(&self->annotator);
    cli_close_filer(&self->filer);
    cli_close_easel(&self->easel);
    free(self->json.held.data);
    free(self->output.held.data);
    trispawn_buffer_destroy(self->host_pixels);
    trispawn_context_destroy(self->context);
}

/* A callback's failure is reported here, before the library puts its own message in its place. */
static int reply(worker *self, trispawn_status status) {
    if (status != TRISPAWN_OK)
        cli_stop_dealer(self->dealer, self->context, status);
    return status != TRISPAWN_OK;
}

static int receive_file(void *user, uint32_t index, const void *file, size_t bytes) {
    worker *self = user;
    return reply(self, self->series->form == CLI_FORM_FILM
                           ? cli_append(&self->output.held, file, bytes)
                           : cli_file(&self->filer, self->encoding, index, file, bytes));
}

static int receive_masks(void *user, uint32_t index, const trispawn_mask *masks, size_t count) {
    worker *self = user;
    return reply(self, cli_annotate(&self->annotator, index, masks, count));
}

static trispawn_status encode_lot(worker *self, cli_file_kind kind, const trispawn_frame *frame) {
    trispawn_encode_desc desc = self->series->encode;
    if (kind == CLI_FILE_PICTURE) {
        CLI_TRY(cli_write_recipes(&self->easel, &self->lot));
        desc.recipes = self->easel.recipes;
    }
    desc.film_first = desc.film_frames ? (uint32_t)self->lot.first : 0;
    self->encoding = kind;
    return trispawn_encode(self->context, &desc, frame, receive_file, self);
}

static trispawn_status make_files(worker *self, bool *made) {
    const cli_series *series = self->series;
    trispawn_frame frame;
    bool lacks[CLI_FILE_KINDS];
    for (cli_file_kind kind = 0; kind < CLI_FILE_KINDS; kind++)
        lacks[kind] = cli_find_lacking(&self->filer, kind);
    bool boxes = self->json.sink.file || lacks[CLI_FILE_COCO] || lacks[CLI_FILE_YOLO];
    *made = lacks[CLI_FILE_PICTURE] || lacks[CLI_FILE_IDS] || boxes;
    if (lacks[CLI_FILE_IDS] || boxes)
        CLI_TRY(cli_draw_lot(&self->easel, &self->lot, true, &frame));
    if (boxes)
        CLI_TRY(series->labels
                    ? cli_write_labels(&self->labeller, &self->json, &frame)
                    : trispawn_label_masks(self->context, &frame, (uint32_t)series->shapes,
                                           series->min_area, receive_masks, self));
    if (lacks[CLI_FILE_IDS])
        CLI_TRY(encode_lot(self, CLI_FILE_IDS, &frame));
    if (lacks[CLI_FILE_PICTURE]) {
        CLI_TRY(cli_draw_lot(&self->easel, &self->lot, false, &frame));
        CLI_TRY(encode_lot(self, CLI_FILE_PICTURE, &frame));
    }
    return self->output.sink.file && cli_ends_part(&self->lot) ? cli_tar_end(&self->output)
                                                               : TRISPAWN_OK;
}

static trispawn_status make_streamed(worker *self) {
    trispawn_frame frame;
    CLI_TRY(cli_draw_lot(&self->easel, &self->lot, false, &frame));
    if (self->series->form == CLI_FORM_FILM)
        return encode_lot(self, CLI_FILE_PICTURE, &frame);
    size_t bytes = cli_picture_bytes(&frame) * frame.count;
    void *pixels = self->host_pixels ? trispawn_buffer_data(self->host_pixels) : frame.pixels;
    if (self->host_pixels)
        CLI_TRY(trispawn_copy(self->context, pixels, TRISPAWN_MEMORY_HOST, frame.pixels,
                              frame.memory, bytes));
    CLI_TRY(cli_await_turn(self->lot.turns, cli_turn_of(&self->lot)));
    return cli_sink_write(&self->output.sink, pixels, bytes);
}

static trispawn_status make_lot(worker *self) {
    cli_lot *lot = &self->lot;
    bool streamed = cli_is_streamed(self->series), made = true;
    self->output.sink = (cli_sink){self->context, streamed ? self->series->stream : lot->part->tar};
    self->json.sink = (cli_sink){self->context, lot->part->coco};
    CLI_TRY(streamed ? make_streamed(self) : make_files(self, &made));
    if (streamed || self->output.sink.file || self->json.sink.file) {
        CLI_TRY(cli_spool_flush(&self->output));
        CLI_TRY(cli_spool_flush(&self->json));
        if (cli_ends_part(lot))
            CLI_TRY(cli_close_part(self->context, lot->part, TRISPAWN_OK));
        cli_pass_turn(lot->turns, lot->count);
    }
    *(made ? &self->dealer->made : &self->dealer->found) += lot->count;
    return TRISPAWN_OK;
}

static trispawn_status make_lots(worker *self) {
    for (;;) {
        CLI_TRY(cli_deal(self->dealer, self->context, &self->lane, &self->lot));
        if (self->lot.count == 0)
            return TRISPAWN_OK;
        CLI_TRY(make_lot(self));
    }
}

void cli_work(cli_dealer *dealer, const trispawn_context_desc *desc) {
    worker self = {.series = dealer->series, .dealer = dealer};
    trispawn_status status = open_worker(&self, desc, dealer->lot_pictures);
    if (status == TRISPAWN_OK)
        status = make_lots(&self);
    if (status != TRISPAWN_OK)
        cli_stop_dealer(dealer, self.context, status);
    close_worker(&self);
}
