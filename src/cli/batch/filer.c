#include "cli/batch/filer.h"

#include <stdlib.h>
#include <unistd.h>

#include "cli/batch/tar.h"

trispawn_status cli_open_filer(cli_filer *filer, const cli_series *series, cli_spool *tar,
                               uint32_t most) {
    *filer = (cli_filer){.series = series, .tar = tar, .samples = calloc(most, sizeof(cli_sample))};
    return filer->samples ? TRISPAWN_OK : cli_no_memory();
}

void cli_close_filer(cli_filer *filer) {
    for (cli_file_kind kind = 0; kind < CLI_FILE_KINDS; kind++)
        free(filer->held[kind].data);
    free(filer->samples);
}

static bool lacks(const cli_series *series, const cli_part *part, uint64_t number,
                  cli_file_kind kind) {
    char path[PATH_MAX];
    if (!series->writes[kind])
        return false;
    if (series->form == CLI_FORM_TARS)
        return part->tar;
    if (kind == CLI_FILE_COCO) /* a folder has one for all its samples */
        return false;
    if (part->fresh)
        return true;
    cli_file_path(path, series, number, kind);
    return access(path, F_OK) != 0;
}

bool cli_find_lacking(cli_filer *filer, cli_file_kind kind) {
    const cli_lot *lot = filer->tar->lot;
    bool any = false;
    filer->held[kind].count = 0;
    for (uint32_t i = 0; i < lot->count; i++)
        any |= filer->samples[i].lacks[kind] =
            lacks(filer->series, lot->part, lot->first + i, kind);
    return any;
}

static trispawn_status add_member(cli_filer *filer, cli_file_kind kind, uint32_t index,
                                  const void *data, size_t bytes) {
    const cli_lot *lot = filer->tar->lot;
    char name[CLI_NAME_BYTES];
    cli_file_name(name, lot->first + index, kind);
    return cli_tar_add(filer->tar, lot->part->count, name, data, bytes);
}

static trispawn_status add_sample(cli_filer *filer, uint32_t index, const void *picture,
                                  size_t bytes) {
    CLI_TRY(add_member(filer, CLI_FILE_PICTURE, index, picture, bytes));
    for (cli_file_kind kind = CLI_FILE_PICTURE + 1; kind < CLI_FILE_KINDS; kind++) {
        size_t start = index > 0 ? filer->samples[index - 1].ends[kind] : 0,
               end = filer->samples[index].ends[kind];
        if (filer->series->writes[kind])
            CLI_TRY(add_member(filer, kind, index,
                               end > start ? filer->held[kind].data + start : "", end - start));
    }
    return TRISPAWN_OK;
}

trispawn_status cli_file(cli_filer *filer, cli_file_kind kind, uint32_t index, const void *data,
                         size_t bytes) {
    if (!filer->samples[index].lacks[kind])
        return TRISPAWN_OK;
    if (filer->series->form != CLI_FORM_TARS) {
        char path[PATH_MAX];
        cli_sink sink;
        cli_file_path(path, filer->series, filer->tar->lot->first + index, kind);
        CLI_TRY(cli_sink_open(&sink, filer->tar->sink.context, path, true));
        return cli_sink_close(&sink, cli_sink_write(&sink, data, bytes));
    }
    if (kind == CLI_FILE_PICTURE)
        return add_sample(filer, index, data, bytes);
    filer->samples[index].ends[kind] = filer->held[kind].count + bytes;
    return cli_append(&filer->held[kind], data, bytes);
}
