/* One thread of a series: it draws a lot, encodes it and writes it, then takes the next. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/batch/coco.h"
#include "cli/batch/parts.h"
#include "cli/batch/tar.h"
#include "cli/batch/worker.h"

/* What a worker knows of each picture of its lot. */
typedef struct need {
    bool lacks[2];  /* the picture's file, and its id map's */
    size_t ids_end; /* in `id_files` */
} need;

typedef struct worker {
    const cli_series *series;
    trispawn_context *context;
    cli_dealer *dealer;
    cli_lane *lane;
    cli_lot lot;
    cli_picture picture; /* of the scene or the time in hand */
    need *needs;
    trispawn_buffer *pixels, *host_pixels; /* the second only to bring back those of a GPU */
    trispawn_recipe *recipe;
    char *recipe_texts;
    const char **recipes;
    size_t recipe_bytes; /* the room for each text */
    cli_bytes id_files;  /* a tar takes each id map after its picture */
    cli_spool output, json;
    cli_labeller labeller;
    bool receiving_ids;
} worker;

static size_t picture_bytes(const trispawn_frame *frame) {
    return (size_t)frame->width * frame->height * frame->channels;
}

static trispawn_status open_worker(worker *self, const trispawn_context_desc *desc, uint32_t most) {
    const cli_series *series = self->series;
    size_t bytes = picture_bytes(&series->picture.frame) * most;
    CLI_TRY(trispawn_context_create(desc, &self->context));
    trispawn_context *context = self->context;
    trispawn_set_progress(context, cli_dealer_stopped, self->dealer);
    CLI_TRY(trispawn_set_stream(context, TRISPAWN_STREAM_PER_THREAD));
    CLI_TRY(trispawn_alloc(context, series->picture.frame.memory, bytes, &self->pixels));
    if (series->picture.frame.memory == TRISPAWN_MEMORY_DEVICE &&
        (series->labels || series->form == CLI_FORM_RAW))
        CLI_TRY(trispawn_alloc(context, TRISPAWN_MEMORY_HOST, bytes, &self->host_pixels));
    CLI_TRY(trispawn_recipe_clone(context, series->call->recipe, &self->recipe));
    self->recipe_bytes =
        trispawn_recipe_write(self->recipe, NULL, 0) + 3 * (size_t)TRISPAWN_NUMBER_BYTES;
    self->recipe_texts = calloc(most, self->recipe_bytes);
    self->recipes = calloc(most, sizeof *self->recipes);
    self->needs = calloc(most, sizeof *self->needs);
    if (!self->recipe_texts || !self->recipes || !self->needs)
        return cli_no_memory();
    self->output.lot = self->json.lot = &self->lot;
    return series->labels ? cli_open_labeller(&self->labeller, series) : TRISPAWN_OK;
}

static void close_worker(worker *self) {
    cli_close_labeller(&self->labeller);
    free(self->json.held.data);
    free(self->output.held.data);
    free(self->id_files.data);
    free(self->needs);
    free(self->recipes);
    free(self->recipe_texts);
    trispawn_recipe_destroy(self->recipe);
    trispawn_buffer_destroy(self->host_pixels);
    trispawn_buffer_destroy(self->pixels);
    trispawn_context_destroy(self->context);
}

/* Whether any of the lot's pictures, or of its id maps, is still to be written. */
static bool find_lacking(worker *self, bool ids) {
    const cli_part *part = self->lot.part;
    bool any = false;
    for (uint32_t i = 0; i < self->lot.count; i++) {
        bool lacks = self->series->form == CLI_FORM_TARS ? part->tar != NULL : true;
        if (self->series->form != CLI_FORM_TARS && !part->fresh) {
            char path[PATH_MAX];
            cli_picture_path(path, self->series, self->lot.first + i, ids);
            lacks = access(path, F_OK) != 0;
        }
        any |= self->needs[i].lacks[ids] = lacks;
    }
    return any;
}

static trispawn_status draw_scenes(worker *self, bool ids, const trispawn_frame *frame) {
    cli_picture *picture = &self->picture;
    trispawn_layer layers[TRISPAWN_MAX_LAYERS];
    trispawn_draw_desc draw = picture->draw;
    draw.rule = ids ? TRISPAWN_RULE_IDS : draw.rule;
    cli_layers_of(picture, layers);
    return trispawn_draw_layers(self->context, &draw, layers, picture->layers, frame);
}

/* Makes the worker's recipe that of one picture alone. */
static trispawn_status turn_to(worker *self, uint64_t number) {
    char value[TRISPAWN_NUMBER_BYTES];
    if (cli_is_animation(self->series))
        return cli_set_time(self->context, &self->series->picture, number, self->recipe);
    (void)trispawn_format_integer(value, number);
    return trispawn_recipe_set(self->context, self->recipe, "scene", value);
}

static trispawn_status draw_lot(worker *self, bool ids, trispawn_frame *frame) {
    *frame = self->picture.frame;
    frame->pixels = trispawn_buffer_data(self->pixels);
    frame->channels = ids ? 3 : frame->channels;
    trispawn_frame one = *frame;
    frame->count = self->lot.count;
    if (!cli_is_animation(self->series)) {
        for (uint32_t i = 0; i < self->picture.layers; i++)
            self->picture.scenes[i].scene = self->lot.first;
        return draw_scenes(self, ids, frame);
    }
    for (uint32_t i = 0; i < frame->count; i++, one.pixels += picture_bytes(frame)) {
        CLI_TRY(turn_to(self, self->lot.first + i));
        CLI_TRY(
            trispawn_recipe_resolve(self->context, self->recipe, NULL, &self->picture.draw, NULL));
        CLI_TRY(draw_scenes(self, ids, &one));
    }
    return TRISPAWN_OK;
}

static trispawn_status fetch(worker *self, const trispawn_frame *frame, const uint8_t **pixels) {
    *pixels = frame->pixels;
    if (frame->memory == TRISPAWN_MEMORY_HOST)
        return TRISPAWN_OK;
    void *host = trispawn_buffer_data(self->host_pixels);
    *pixels = host;
    return trispawn_copy(self->context, host, TRISPAWN_MEMORY_HOST, frame->pixels, frame->memory,
                         picture_bytes(frame) * frame->count);
}

/* Each PNG carries the recipe that renders it alone. */
static trispawn_status write_recipes(worker *self) {
    for (uint32_t i = 0; i < self->lot.count; i++) {
        char *text = self->recipe_texts + i * self->recipe_bytes;
        CLI_TRY(turn_to(self, self->lot.first + i));
        (void)trispawn_recipe_write(self->recipe, text, self->recipe_bytes);
        self->recipes[i] = text;
    }
    return TRISPAWN_OK;
}

static trispawn_status write_loose(worker *self, uint32_t index, const void *file, size_t bytes) {
    if (!self->needs[index].lacks[self->receiving_ids])
        return TRISPAWN_OK;
    char path[PATH_MAX];
    cli_sink sink;
    cli_picture_path(path, self->series, self->lot.first + index, self->receiving_ids);
    CLI_TRY(cli_sink_open(&sink, self->context, path, true));
    return cli_sink_close(&sink, cli_sink_write(&sink, file, bytes));
}

static trispawn_status write_member(worker *self, uint32_t index, const void *file, size_t bytes) {
    if (self->receiving_ids) {
        self->needs[index].ids_end = self->id_files.count + bytes;
        return cli_append(&self->id_files, file, bytes);
    }
    char name[CLI_NAME_BYTES];
    uint64_t scenes = self->lot.part->count;
    cli_picture_name(name, self->lot.first + index, false);
    CLI_TRY(cli_tar_add(&self->output, scenes, name, file, bytes));
    if (!self->series->labels)
        return TRISPAWN_OK;
    size_t start = index > 0 ? self->needs[index - 1].ids_end : 0;
    cli_picture_name(name, self->lot.first + index, true);
    return cli_tar_add(&self->output, scenes, name, self->id_files.data + start,
                       self->needs[index].ids_end - start);
}

/* A failure is reported here, before trispawn_encode puts its own message in its place. */
static int receive(void *user, uint32_t index, const void *file, size_t bytes) {
    worker *self = user;
    trispawn_status status =
        self->series->form == CLI_FORM_TARS   ? write_member(self, index, file, bytes)
        : self->series->form == CLI_FORM_FILM ? cli_append(&self->output.held, file, bytes)
                                              : write_loose(self, index, file, bytes);
    if (status != TRISPAWN_OK)
        cli_stop_dealer(self->dealer, self->context, status);
    return status != TRISPAWN_OK;
}

static trispawn_status encode_lot(worker *self, bool ids, const trispawn_frame *frame) {
    trispawn_encode_desc desc = self->series->encode;
    if (!ids) {
        CLI_TRY(write_recipes(self));
        desc.recipes = self->recipes;
    }
    desc.film_first = desc.film_frames ? (uint32_t)self->lot.first : 0;
    self->receiving_ids = ids;
    return trispawn_encode(self->context, &desc, frame, receive, self);
}

static trispawn_status make_files(worker *self, bool *made) {
    trispawn_frame frame;
    const uint8_t *pixels;
    bool pictures = find_lacking(self, false), coco = self->json.sink.file;
    bool ids = self->series->labels && find_lacking(self, true);
    *made = pictures || ids || coco;
    self->id_files.count = 0;
    if (ids || coco)
        CLI_TRY(draw_lot(self, true, &frame));
    if (coco) {
        CLI_TRY(fetch(self, &frame, &pixels));
        CLI_TRY(cli_write_coco(&self->labeller, &self->json, pixels));
    }
    if (ids)
        CLI_TRY(encode_lot(self, true, &frame));
    if (pictures) {
        CLI_TRY(draw_lot(self, false, &frame));
        CLI_TRY(encode_lot(self, false, &frame));
    }
    return self->output.sink.file && cli_ends_part(&self->lot) ? cli_tar_end(&self->output)
                                                               : TRISPAWN_OK;
}

static trispawn_status make_streamed(worker *self) {
    trispawn_frame frame;
    const uint8_t *pixels;
    CLI_TRY(draw_lot(self, false, &frame));
    if (self->series->form == CLI_FORM_FILM)
        return encode_lot(self, false, &frame);
    CLI_TRY(fetch(self, &frame, &pixels));
    CLI_TRY(cli_await_turn(self->lot.turns, cli_turn_of(&self->lot)));
    return cli_sink_write(&self->output.sink, pixels, picture_bytes(&frame) * frame.count);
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
    worker self = {.series = dealer->series, .dealer = dealer, .picture = dealer->series->picture};
    trispawn_status status = open_worker(&self, desc, dealer->lot_pictures);
    if (status == TRISPAWN_OK)
        status = make_lots(&self);
    if (status != TRISPAWN_OK)
        cli_stop_dealer(dealer, self.context, status);
    close_worker(&self);
}
