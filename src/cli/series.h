/* A series is the numbered pictures that batch or animate makes. It is cut twice:
 *
 *   a part   is a fixed range of numbers: one folder or one tar. Shards deal out parts.
 *   a chunk  is a few pictures of one part, which one worker draws, encodes and writes.
 *
 * What a file holds depends on the series and its part, never on chunks, workers or shards. */
#ifndef CLI_SERIES_H
#define CLI_SERIES_H

#include <limits.h>

#include "cli/shard.h"

typedef enum cli_series_form {
    CLI_FORM_FOLDERS, /* DIR/000/000000.png */
    CLI_FORM_TARS,    /* DIR/000000.tar */
    CLI_FORM_FRAMES,  /* DIR/000000.png, as one part */
    CLI_FORM_RAW      /* pixels on stdout, as one part */
} cli_series_form;

typedef struct cli_series {
    cli_call *call;
    cli_series_form form;
    const char *folder;
    uint64_t first, count; /* the pictures' numbers */
    uint64_t part_size;
    cli_shard shard;
    bool labels;
    trispawn_spawn_desc scene;
    trispawn_draw_desc draw;
    trispawn_frame frame; /* of one picture, with no pixels */
    trispawn_encode_desc encode;
} cli_series;

static inline bool cli_is_animation(const cli_series *series) {
    return series->form == CLI_FORM_FRAMES || series->form == CLI_FORM_RAW;
}

typedef struct cli_part {
    uint64_t index, first, count;
    bool done;  /* an earlier run has left nothing to do */
    bool fresh; /* none of its pictures can exist yet */
    /* The files that its chunks append to, in order; NULL where there is none to write. */
    trispawn_output *tar, *coco;
} cli_part;

/* manifest.c */

/* Makes the folder and records the series in it, or checks that it holds this very series. */
trispawn_status cli_claim_folder(const cli_series *series);

/* parts.c */

/* How many parts and pictures the series' shard has. */
uint64_t cli_shard_parts(const cli_series *series);
uint64_t cli_shard_pictures(const cli_series *series);

/* Finds what the shard's `nth` part lacks, and opens those files. After a failure, too, the part
 * must be closed. */
trispawn_status cli_open_part(const cli_series *series, trispawn_context *context, uint64_t nth,
                              cli_part *part);

/* Keeps its files if `status` is TRISPAWN_OK, else discards them, and returns the final status. */
trispawn_status cli_close_part(trispawn_context *context, cli_part *part, trispawn_status status);

enum { CLI_NAME_BYTES = 32, CLI_MAX_FOLDER_BYTES = PATH_MAX - 2 * CLI_NAME_BYTES };

/* The file of a picture or of its id map: its name, and its path where it lies loose. */
void cli_picture_name(char name[CLI_NAME_BYTES], uint64_t number, bool ids);
void cli_picture_path(char path[PATH_MAX], const cli_series *series, uint64_t number, bool ids);

/* crew.c */

/* Makes whatever the series' shard lacks. series->frame.memory says where. */
trispawn_status cli_make_series(const cli_series *series);

#endif
