#include "cli/batch/sample_writer.h"

#include <stdlib.h>

#include "cli/batch/tar.h"

trispawn_status cli_open_sample_writer(cli_sample_writer *writer, const cli_series *series,
                                       cli_ordered_buffer *tar, uint32_t most) {
    *writer = (cli_sample_writer){
        .series = series, .tar = tar, .samples = calloc(most, sizeof(cli_sample))};
    return writer->samples ? TRISPAWN_OK : cli_no_memory();
}

void cli_close_sample_writer(cli_sample_writer *writer) {
    for (cli_kind kind = 0; kind < CLI_KINDS; kind++)
        free(writer->held[kind].data);
    free(writer->samples);
}

static bool is_png(cli_kind kind) {
    return strstr(cli_kinds[kind].ending, ".png");
}

static bool wants(const cli_series *series, const cli_part *part, uint64_t number, cli_kind kind) {
    static const char LAST_CHUNK[] = "\0\0\0\0IEND\xAE\x42\x60\x82";
    char path[TS_PATH_BYTES];
    cli_ends ends;
    if (!cli_has_file(series, kind) || series->form == CLI_FORM_TARS)
        return cli_has_file(series, kind) && part->tar;
    if (part->fresh || !is_png(kind))
        return true;
    cli_read_ends(cli_file_path(path, series, number, kind), 0, sizeof LAST_CHUNK - 1, &ends);
    return !cli_ends_with(&ends, LAST_CHUNK, sizeof LAST_CHUNK - 1);
}

void cli_find_wanted(cli_sample_writer *writer, bool wanted[CLI_KINDS]) {
    const cli_work_item *item = writer->tar->item;
    writer->wrote = item->part->tar || item->part->fragment;
    for (cli_kind kind = 0; kind < CLI_KINDS; kind++) {
        wanted[kind] = false;
        writer->held[kind].count = 0;
        for (uint32_t i = 0; i < item->count; i++)
            wanted[kind] |= writer->samples[i].wants[kind] =
                wants(writer->series, item->part, item->first + i, kind);
    }
}

static trispawn_status add_member(cli_sample_writer *writer, cli_kind kind, uint32_t index,
                                  const void *data, size_t bytes) {
    const cli_work_item *item = writer->tar->item;
    char name[CLI_NAME_BYTES];
    (void)cli_put_file(name, writer->series, item->first + index, kind);
    return cli_tar_add(writer->tar, item->part->count, name, data, bytes);
}

static trispawn_status add_sample(cli_sample_writer *writer, uint32_t index, const void *picture,
                                  size_t bytes) {
    TS_TRY(add_member(writer, CLI_PICTURE, index, picture, bytes));
    for (cli_kind kind = CLI_PICTURE + 1; kind < CLI_KINDS; kind++) {
        size_t start = index > 0 ? writer->samples[index - 1].ends[kind] : 0,
               end = writer->samples[index].ends[kind];
        if (cli_has_file(writer->series, kind))
            TS_TRY(add_member(writer, kind, index,
                              end > start ? writer->held[kind].data + start : "", end - start));
    }
    return TRISPAWN_OK;
}

/* A text that is there stays, unless it is the start of ours or a crash has left zeros in it. Any
 * other difference is its user's correction. */
static trispawn_status write_loose(cli_sample_writer *writer, cli_kind kind, const char *path,
                                   const void *data, size_t bytes) {
    cli_bytes *found = &writer->held[kind];
    if (!is_png(kind) && !writer->tar->item->part->fresh && ts_inspect(path).kind == TS_REGULAR) {
        TS_TRY(cli_read_file(path, bytes, found));
        bool is_cut = found->count < bytes && memcmp(found->data, data, found->count) == 0;
        if (!is_cut && strlen(found->data) == found->count)
            return TRISPAWN_OK;
    }
    writer->wrote = true;
    return cli_write_file(writer->tar->sink.context, path, data, bytes);
}

trispawn_status cli_write_sample(cli_sample_writer *writer, cli_kind kind, uint32_t index,
                                 const void *data, size_t bytes) {
    const cli_series *series = writer->series;
    char path[TS_PATH_BYTES];
    if (!writer->samples[index].wants[kind])
        return TRISPAWN_OK;
    if (series->form != CLI_FORM_TARS)
        return write_loose(writer, kind,
                           cli_file_path(path, series, writer->tar->item->first + index, kind),
                           data, bytes);
    if (kind == CLI_PICTURE)
        return add_sample(writer, index, data, bytes);
    writer->samples[index].ends[kind] = writer->held[kind].count + bytes;
    return cli_append(&writer->held[kind], data, bytes);
}
