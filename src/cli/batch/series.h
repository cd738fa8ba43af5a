/* A series is the numbered pictures that batch or animate makes. It is cut twice:
 *
 *   a part       is a fixed range of numbers: one folder or one tar. Shards deal out parts.
 *   a work item  is a few pictures of one part, which one worker draws, encodes and writes.
 *
 * What a file holds depends on the series and its part, never on work items, workers or shards. */
#ifndef TS_CLI_BATCH_SERIES_H
#define TS_CLI_BATCH_SERIES_H

#include "cli/batch/shard.h"
#include "cli/batch/turns.h"

typedef enum cli_series_form {
    CLI_FORM_FOLDERS, /* DIR/000/000000.png */
    CLI_FORM_BY_KIND, /* DIR/images/000/000000.png, as YOLO's tools want it */
    CLI_FORM_FRAMES,  /* DIR/000000.png */
    CLI_FORM_TARS,    /* DIR/000000.tar */
    CLI_FORM_RAW,     /* pixels in a stream, as one part */
    CLI_FORM_APNG     /* an animated PNG in a stream, as one part */
} cli_series_form;

enum { CLI_FOLDER_PICTURES = 1000, CLI_MILLION = 1000000 };

/* The files of one sample, in a tar's order. */
typedef enum cli_kind { CLI_PICTURE, CLI_IDS, CLI_COCO, CLI_YOLO, CLI_KINDS } cli_kind;

typedef struct cli_kind_row {
    const char *annotation;                /* what --annotate calls it */
    const char *ending;                    /* of its name */
    const char *folder, *ending_in_folder; /* where each kind has a folder of its own */
} cli_kind_row;

extern const cli_kind_row cli_kinds[CLI_KINDS];

typedef struct cli_series {
    cli_call *call;
    cli_series_form form;
    const char *folder;
    uint64_t first, count; /* the pictures' numbers */
    uint64_t part_size;
    double start, step; /* of the time; a step of 0 makes the pictures scenes, and not frames */
    cli_shard shard;
    bool writes[CLI_KINDS];
    bool joins_coco;      /* in one file for the set, and not one for each sample */
    bool needs_fragments; /* of such a file that is still to be written */
    bool segments;        /* YOLO's labels are polygons, and not boxes */
    bool names_sprites;   /* their category is not their shape's */
    uint32_t min_area;
    uint32_t val; /* the millionths of the pictures that are kept for validation */
    bool splits_coco;
    uint64_t shapes;      /* in each picture */
    cli_bytes categories; /* their names in quotes, each with a terminator */
    uint32_t category_count;
    trispawn_requests requests;
    cli_sink stream;  /* of the last two forms */
    char error[1024]; /* why a worker failed */
    trispawn_encode_desc encode;
} cli_series;

#define CLI_YOLO_SEG "yolo-seg"

static inline const char *cli_annotation_name(const cli_series *series, cli_kind kind) {
    return kind == CLI_YOLO && series->segments ? CLI_YOLO_SEG : cli_kinds[kind].annotation;
}

static inline bool cli_has_boxes(const cli_series *series) {
    return series->writes[CLI_COCO] || series->writes[CLI_YOLO];
}

/* Whether each sample has a file of this kind. */
static inline bool cli_has_file(const cli_series *series, cli_kind kind) {
    return series->writes[kind] && !(kind == CLI_COCO && series->joins_coco);
}

/* The ids that annotations have in each picture. */
static inline uint64_t cli_instances(const cli_series *series) {
    return series->shapes * (series->requests.draw.wrap ? TRISPAWN_WRAP_PIECES : 1);
}

/* Copies the requests' layers as they decide the categories, and returns the copies. */
static inline const trispawn_layer *cli_category_layers(const cli_series *series,
                                                        const trispawn_requests *requests,
                                                        trispawn_layer *layers) {
    for (uint32_t i = 0; i < requests->layer_count; i++) {
        layers[i] = requests->layers[i];
        layers[i].look = series->names_sprites ? layers[i].look : NULL;
    }
    return layers;
}

static inline size_t cli_picture_bytes(const trispawn_frame *frame) {
    return (size_t)frame->width * frame->height * frame->channels;
}

static inline bool cli_is_streamed(const cli_series *series) {
    return series->form >= CLI_FORM_RAW;
}

/* Evenly spaced from number 0 on, so that no other count or shard moves one. */
static inline bool cli_is_for_validation(const cli_series *series, uint64_t number) {
    return number % CLI_MILLION * series->val % CLI_MILLION < series->val;
}

typedef struct cli_part {
    uint64_t index, first, count;
    bool done;  /* an earlier run has left nothing to do */
    bool fresh; /* none of its pictures can exist yet */
    /* The files that its work items append to, in order; NULL where there is none to write. */
    trispawn_output *tar, *fragment;
} cli_part;

typedef struct cli_work_item {
    cli_part *part;   /* shared with the part's other items: only the last may change it */
    cli_turns *turns; /* the part's */
    uint64_t first;
    uint32_t count;
} cli_work_item;

static inline bool cli_ends_part(const cli_work_item *item) {
    return item->first - item->part->first + item->count == item->part->count;
}

static inline uint64_t cli_turn_of(const cli_work_item *item) {
    return item->first - item->part->first;
}

/* Part `nth` of the series' shard, with no files open. */
cli_part cli_part_at(const cli_series *series, uint64_t nth);
/* How many parts and pictures the series' shard has. */
uint64_t cli_shard_parts(const cli_series *series);
uint64_t cli_shard_pictures(const cli_series *series);

enum { CLI_NAME_BYTES = 64, CLI_MAX_FOLDER_BYTES = TS_PATH_BYTES - CLI_NAME_BYTES };

/* Writes the way to a sample's file, from the folder or in its tar, and returns its end. */
char *cli_put_file(char *to, const cli_series *series, uint64_t number, cli_kind kind);
/* These return `path`: of that file where it lies loose, of an entry of the folder, of a tar. */
char *cli_file_path(char path[TS_PATH_BYTES], const cli_series *series, uint64_t number,
                    cli_kind kind);
char *cli_path_in_set(char path[TS_PATH_BYTES], const cli_series *series, const char *name);
char *cli_tar_path(char path[TS_PATH_BYTES], const cli_series *series, uint64_t part);

/* A file's first and last bytes, each with a terminator. A file that is missing has none. */
typedef struct cli_ends {
    uint64_t bytes;
    size_t head_bytes, tail_bytes;
    char head[1025], tail[1025];
} cli_ends;

/* Reads up to that many of each. */
void cli_read_ends(const char *path, size_t head_bytes, size_t tail_bytes, cli_ends *ends);
bool cli_ends_with(const cli_ends *ends, const void *tail, size_t bytes);

#endif
