/* One thread of a series: it takes a work item through drawing, labelling, encoding and writing,
 * and then takes the next. */
#include "cli/batch/worker.h"

#include <stdlib.h>

#include "cli/annotations/annotator.h"
#include "cli/annotations/coco_files.h"
#include "cli/batch/parts.h"
#include "cli/batch/tar.h"

typedef struct worker {
    const cli_series *series;
    trispawn_context *context;
    cli_scheduler *scheduler;
    cli_lane *lane;
    cli_work_item item;
    cli_render_target target;
    cli_sample_writer writer;
    cli_annotator annotator;
    trispawn_buffer *host_pixels; /* to bring back a GPU's raw frames */
    cli_ordered_buffer output, fragment;
    cli_kind encoding;
} worker;

static trispawn_status open_worker(worker *self, const trispawn_context_desc *desc, uint32_t most) {
    const cli_series *series = self->series;
    const trispawn_frame *frame = &series->requests.frame;
    TS_TRY(trispawn_context_create(desc, &self->context));
    trispawn_context *context = self->context;
    trispawn_set_progress(context, cli_scheduler_stopped, self->scheduler);
    TS_TRY(trispawn_set_stream(context, TRISPAWN_STREAM_PER_THREAD));
    TS_TRY(cli_open_target(&self->target, series, context, most));
    if (frame->memory == TRISPAWN_MEMORY_DEVICE && series->form == CLI_FORM_RAW)
        TS_TRY(trispawn_alloc(context, TRISPAWN_MEMORY_HOST, cli_picture_bytes(frame) * most,
                              &self->host_pixels));
    self->output.item = self->fragment.item = &self->item;
    TS_TRY(cli_open_sample_writer(&self->writer, series, &self->output, most));
    if (!cli_has_boxes(series))
        return TRISPAWN_OK;
    return cli_open_annotator(&self->annotator, &self->target, &self->writer, &self->fragment);
}

static void close_worker(worker *self) {
    cli_close_annotator(&self->annotator);
    cli_close_sample_writer(&self->writer);
    cli_close_target(&self->target);
    free(self->fragment.held.data);
    free(self->output.held.data);
    trispawn_buffer_destroy(self->host_pixels);
    trispawn_context_destroy(self->context);
}

/* A callback's failure is reported here, before the library puts its own message in its place. */
static int reply(worker *self, trispawn_status status) {
    if (status != TRISPAWN_OK)
        cli_stop_scheduler(self->scheduler, self->context, status);
    return status != TRISPAWN_OK;
}

static int receive_file(void *user, uint32_t index, const void *file, size_t bytes) {
    worker *self = user;
    return reply(self, self->series->form == CLI_FORM_APNG
                           ? cli_append(&self->output.held, file, bytes)
                           : cli_write_sample(&self->writer, self->encoding, index, file, bytes));
}

static int receive_masks(void *user, uint32_t index, const trispawn_mask *masks, size_t count) {
    worker *self = user;
    return reply(self, cli_annotate(&self->annotator, index, masks, count));
}

static trispawn_status encode_item(worker *self, cli_kind kind, const trispawn_frame *frame) {
    trispawn_encode_desc desc = self->series->encode;
    if (kind == CLI_PICTURE) {
        TS_TRY(cli_write_recipes(&self->target, &self->item));
        desc.recipes = self->target.recipes;
    }
    desc.film_first = desc.film_frames ? (uint32_t)self->item.first : 0;
    self->encoding = kind;
    return trispawn_encode(self->context, &desc, frame, receive_file, self);
}

static trispawn_status make_files(worker *self) {
    const cli_series *series = self->series;
    const cli_render_target *target = &self->target;
    bool wanted[CLI_KINDS], fragment = self->fragment.sink.file;
    cli_find_wanted(&self->writer, wanted);
    bool boxes = fragment || wanted[CLI_COCO] || wanted[CLI_YOLO];
    if (boxes || wanted[CLI_IDS] || wanted[CLI_PICTURE])
        TS_TRY(cli_draw_item(&self->target, &self->item, boxes || wanted[CLI_IDS]));
    if (boxes)
        TS_TRY(trispawn_label_masks(self->context, &target->instances,
                                    (uint32_t)cli_instances(series), series->min_area,
                                    receive_masks, self));
    if (wanted[CLI_IDS])
        TS_TRY(encode_item(self, CLI_IDS, &target->ids));
    if (wanted[CLI_PICTURE])
        TS_TRY(encode_item(self, CLI_PICTURE, &target->pictures));
    if (fragment && cli_ends_part(&self->item))
        TS_TRY(cli_end_fragment(&self->fragment));
    return self->output.sink.file && cli_ends_part(&self->item) ? cli_tar_end(&self->output)
                                                                : TRISPAWN_OK;
}

static trispawn_status make_streamed(worker *self) {
    TS_TRY(cli_draw_item(&self->target, &self->item, false));
    const trispawn_frame frame = self->target.pictures;
    if (self->series->form == CLI_FORM_APNG)
        return encode_item(self, CLI_PICTURE, &frame);
    size_t bytes = cli_picture_bytes(&frame) * frame.count;
    void *pixels = self->host_pixels ? trispawn_buffer_data(self->host_pixels) : frame.pixels;
    if (self->host_pixels)
        TS_TRY(trispawn_copy(self->context, pixels, TRISPAWN_MEMORY_HOST, frame.pixels,
                             frame.memory, bytes));
    TS_TRY(cli_await_turn(self->item.turns, cli_turn_of(&self->item)));
    return cli_sink_write(&self->output.sink, pixels, bytes);
}

static trispawn_status make_item(worker *self) {
    cli_work_item *item = &self->item;
    bool streamed = cli_is_streamed(self->series);
    self->output.sink = streamed ? self->series->stream : (cli_sink){.file = item->part->tar};
    self->fragment.sink = (cli_sink){.file = item->part->fragment};
    self->output.sink.context = self->fragment.sink.context = self->context;
    TS_TRY(streamed ? make_streamed(self) : make_files(self));
    bool made = streamed || self->writer.wrote;
    if (streamed || self->output.sink.file || self->fragment.sink.file) {
        TS_TRY(cli_ordered_flush(&self->output));
        TS_TRY(cli_ordered_flush(&self->fragment));
        if (cli_ends_part(item))
            TS_TRY(cli_close_part(self->context, item->part, TRISPAWN_OK));
        cli_pass_turn(item->turns, item->count);
    }
    *(made ? &self->scheduler->made : &self->scheduler->found) += item->count;
    return TRISPAWN_OK;
}

static trispawn_status make_items(worker *self) {
    for (;;) {
        TS_TRY(cli_deal(self->scheduler, self->context, &self->lane, &self->item));
        if (self->item.count == 0)
            return TRISPAWN_OK;
        TS_TRY(make_item(self));
    }
}

void cli_work(cli_scheduler *scheduler, const trispawn_context_desc *desc) {
    worker self = {.series = scheduler->series, .scheduler = scheduler};
    trispawn_status status = open_worker(&self, desc, scheduler->item_pictures);
    if (status == TRISPAWN_OK)
        status = make_items(&self);
    if (status != TRISPAWN_OK)
        cli_stop_scheduler(scheduler, self.context, status);
    close_worker(&self);
}
