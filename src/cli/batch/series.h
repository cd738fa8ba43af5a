/* A series is the numbered pictures that batch or animate makes. It is cut twice:
 *
 *   a part   is a fixed range of numbers: one folder or one tar. Shards deal out parts.
 *   a lot    is a few pictures of one part, which one worker draws, encodes and writes.
 *
 * What a file holds depends on the series and its part, never on lots, workers or shards. */
#ifndef CLI_BATCH_SERIES_H
#define CLI_BATCH_SERIES_H

#include <limits.h>

#include "cli/batch/shard.h"
#include "cli/batch/turns.h"
#include "cli/picture.h"

typedef enum cli_series_form {
    CLI_FORM_FOLDERS, /* DIR/000/000000.png */
    CLI_FORM_TARS,    /* DIR/000000.tar */
    CLI_FORM_FRAMES,  /* DIR/000000.png */
    CLI_FORM_RAW,     /* pixels in a stream, as one part */
    CLI_FORM_FILM     /* an animated PNG in a stream, as one part */
} cli_series_form;

/* The files of one sample, in a tar's order. */
typedef enum cli_file_kind {
    CLI_FILE_PICTURE,
    CLI_FILE_IDS,
    CLI_FILE_COCO,
    CLI_FILE_YOLO,
    CLI_FILE_KINDS
} cli_file_kind;

/* What --annotate calls each but the picture. */
extern const char *const cli_annotation_names[CLI_FILE_KINDS];

typedef struct cli_series {
    cli_call *call;
    cli_series_form form;
    bool animated; /* its pictures are times of one scene, and not scenes */
    const char *folder;
    uint64_t first, count; /* the pictures' numbers */
    uint64_t part_size;
    cli_shard shard;
    bool writes[CLI_FILE_KINDS];
    bool labels;          /* each part has a file of every triangle, hidden or not */
    bool needs_fragments; /* of an annotations.json that is still to be written */
    uint32_t min_area, kind_count;
    uint64_t shapes; /* in each picture */
    trispawn_shape kinds[TRISPAWN_MAX_CATEGORIES];
    cli_picture picture;
    trispawn_output *stream; /* of the last two forms; NULL for stdout */
    char error[1024];        /* why a worker failed */
    trispawn_encode_desc encode;
} cli_series;

static inline bool cli_has_boxes(const cli_series *series) {
    return series->writes[CLI_FILE_COCO] || series->writes[CLI_FILE_YOLO];
}

static inline bool cli_annotates(const cli_series *series) {
    return cli_has_boxes(series) || (series->writes[CLI_FILE_IDS] && !series->labels);
}

static inline size_t cli_picture_bytes(const trispawn_frame *frame) {
    return (size_t)frame->width * frame->height * frame->channels;
}

static inline bool cli_is_streamed(const cli_series *series) {
    return series->form >= CLI_FORM_RAW;
}

typedef struct cli_part {
    uint64_t index, first, count;
    bool done;  /* an earlier run has left nothing to do */
    bool fresh; /* none of its pictures can exist yet */
    /* The files that its lots append to, in order; NULL where there is none to write. */
    trispawn_output *tar, *coco;
} cli_part;

typedef struct cli_lot {
    cli_part *part;   /* shared with the part's other lots: only the last may change it */
    cli_turns *turns; /* the part's */
    uint64_t first;
    uint32_t count;
} cli_lot;

static inline bool cli_ends_part(const cli_lot *lot) {
    return lot->first - lot->part->first + lot->count == lot->part->count;
}

static inline uint64_t cli_turn_of(const cli_lot *lot) {
    return lot->first - lot->part->first;
}

/* Part `nth` of the series' shard, with no files open. */
cli_part cli_part_at(const cli_series *series, uint64_t nth);

/* How many parts and pictures the series' shard has. */
uint64_t cli_shard_parts(const cli_series *series);
uint64_t cli_shard_pictures(const cli_series *series);

enum { CLI_NAME_BYTES = 32, CLI_MAX_FOLDER_BYTES = PATH_MAX - 2 * CLI_NAME_BYTES };

/* A sample's file: its name, and its path where it lies loose. */
void cli_file_name(char name[CLI_NAME_BYTES], uint64_t number, cli_file_kind kind);
void cli_file_path(char path[PATH_MAX], const cli_series *series, uint64_t number,
                   cli_file_kind kind);

/* These write the way to that file from the folder or in its tar, and the name of a category as
 * --shape spells it. They return the end of the text. */
char *cli_put_file(char *to, const cli_series *series, uint64_t number, cli_file_kind kind);
char *cli_put_kind(char *to, trispawn_shape kind);

/* How many pictures the file at `path` holds, by its first bytes as a string; 0 if there is none.
 */
uint64_t cli_pictures_in(const char *path, uint64_t (*read_head)(const char *head));

/* The path of `name` in the folder of part `index`. */
void cli_path_in_part(char path[PATH_MAX], const cli_series *series, uint64_t index,
                      const char *name);

#endif
