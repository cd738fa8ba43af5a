/* Encoding: from a frame to a picture file. Include <trispawn.h>. */
#ifndef TRISPAWN_ENCODE_H
#define TRISPAWN_ENCODE_H

#include "frame.h"

#define TRISPAWN_MAX_RECIPE_BYTES 16777216 /* of the text in one PNG */
#define TRISPAWN_MAX_FILM_FRAMES 16777216
#define TRISPAWN_MAX_FILM_PIXELS 250000000 /* of each frame */

typedef enum trispawn_format {
    TRISPAWN_FORMAT_AUTO = 0, /* by the path's extension; PNG where there is none */
    TRISPAWN_FORMAT_PNG = 1,
    TRISPAWN_FORMAT_JPEG = 2, /* refuses a picture with any transparency */
    TRISPAWN_FORMAT_BMP = 3,
    TRISPAWN_FORMAT_TGA = 4
} trispawn_format;

/* The format that a path's extension names, or TRISPAWN_FORMAT_AUTO if it names none. */
TRISPAWN_API trispawn_format trispawn_format_of_path(const char *path);

/* Who makes a PNG. The bytes depend on the request and the pixels alone, never on the device. */
typedef enum trispawn_encoder {
    TRISPAWN_ENCODER_AUTO = 0, /* the run coder for PNG, and stb for the other formats */
    TRISPAWN_ENCODER_STB = 1,  /* stb_image_write on libdeflate: slower, but smaller */
    TRISPAWN_ENCODER_RUNS = 2  /* the run coder: fast on flat shapes, on the CPU or the GPU */
} trispawn_encoder;

typedef struct trispawn_encode_desc {
    size_t size;
    trispawn_format format;   /* default: auto */
    trispawn_encoder encoder; /* default: auto */
    uint32_t jpeg_quality;    /* 1..100; default 90 */
    /* NULL, the default, or one UTF-8 recipe text for each picture, to be stored in its PNG. */
    const char *const *recipes;

    /* Above 0, the pictures are frames of an animated PNG that has this many. Each then gives its
     * piece of the one file, and the first frame's recipe is kept. Players stretch a frame of 10 ms
     * or less, so above 90 a second some are left out, and their pieces are empty. Default 0. */
    uint32_t film_frames;
    uint32_t film_first; /* the number of the first picture's frame; default 0 */
    float fps;           /* 0.01 to 1000; default 30 */
    uint32_t plays;      /* how often a viewer shows it; default 0: for ever */
} trispawn_encode_desc;

/* clang-format off */
#define TRISPAWN_ENCODE_DESC_INIT                                                                  \
    {sizeof(trispawn_encode_desc), TRISPAWN_FORMAT_AUTO, TRISPAWN_ENCODER_AUTO, 90, NULL, 0, 0, 30, 0}
/* clang-format on */
TRISPAWN_API void trispawn_encode_desc_init(trispawn_encode_desc *desc, size_t size);

/* Receives the whole file of picture `index`, which is valid until it returns. It is called on the
 * calling thread, in order, and may use the context for trispawn_output calls only. Return 0 to go
 * on; anything else gives TRISPAWN_CANCELLED. */
typedef int (*trispawn_receive_fn)(void *user, uint32_t index, const void *file, size_t bytes);

/* Encodes every picture of `frame`, and returns when all have been received. `desc` may be NULL for
 * the defaults. The run coder works where the frame is: on the GPU it follows the work queued on
 * the context's stream, and reports what that work found, as trispawn_wait does. */
TRISPAWN_API trispawn_status trispawn_encode(trispawn_context *context,
                                             const trispawn_encode_desc *desc,
                                             const trispawn_frame *frame,
                                             trispawn_receive_fn receive, void *user);

/* Encodes one picture, or a whole animation, to `path`, which appears whole or not at all. */
TRISPAWN_API trispawn_status trispawn_save(trispawn_context *context,
                                           const trispawn_encode_desc *desc,
                                           const trispawn_frame *frame, const char *path);

/* Refuses what trispawn_save would refuse for its format or size, so that a program can ask before
 * it draws. frame->pixels may be NULL, and so may `path`. It touches no file. */
TRISPAWN_API trispawn_status trispawn_check_encode(trispawn_context *context,
                                                   const trispawn_encode_desc *desc,
                                                   const trispawn_frame *frame, const char *path);

/* A file being written, which takes its name only once it is complete. Until then an older file of
 * that name is untouched. Symbolic links are followed; a device or a pipe is written directly. One
 * thread at a time may use an output, with any context. */
typedef struct trispawn_output trispawn_output;

TRISPAWN_API trispawn_status trispawn_output_open(trispawn_context *context, const char *path,
                                                  trispawn_output **output);

/* Not buffered. After a failure, later writes and the commit fail too. As with any write, a closed
 * pipe or a file-size limit is an error only in a program that ignores SIGPIPE and SIGXFSZ. */
TRISPAWN_API trispawn_status trispawn_output_write(trispawn_context *context,
                                                   trispawn_output *output, const void *data,
                                                   size_t bytes);

/* Gives the file its name. It frees `output` whether or not it succeeds. */
TRISPAWN_API trispawn_status trispawn_output_commit(trispawn_context *context,
                                                    trispawn_output *output);

/* Frees `output` and leaves no file. NULL is allowed. */
TRISPAWN_API void trispawn_output_discard(trispawn_output *output);

#endif
