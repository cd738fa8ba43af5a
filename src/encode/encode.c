/* Checks a request to encode, and picks its encoder. */
#include <stdlib.h>
#include <strings.h>

#include "core/frame.h"
#include "core/paths.h"
#include "encode/apng.h"
#include "encode/png_rounds.h"
#include "encode/stb_rounds.h"
#include "encode/stb_write.h"

TS_DEFINE_INIT(trispawn_encode_desc, desc, TRISPAWN_ENCODE_DESC_INIT)

/* The most that libjpeg will read. */
enum { MAX_JPEG_SIDE = 65500 };

static const struct {
    const char *extension;
    trispawn_format format;
} EXTENSIONS[] = {{".png", TRISPAWN_FORMAT_PNG},
                  {".jpg", TRISPAWN_FORMAT_JPEG},
                  {".jpeg", TRISPAWN_FORMAT_JPEG},
                  {".bmp", TRISPAWN_FORMAT_BMP},
                  {".tga", TRISPAWN_FORMAT_TGA}};

trispawn_format trispawn_format_of_path(const char *path) {
    const char *extension = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; extension && i < TS_COUNT_OF(EXTENSIONS); i++)
        if (strcasecmp(extension, EXTENSIONS[i].extension) == 0)
            return EXTENSIONS[i].format;
    return TRISPAWN_FORMAT_AUTO;
}

static trispawn_status choose_format(trispawn_context *context, const char *path,
                                     trispawn_format *format) {
    bool has_extension = path && *ts_extension_of(path);
    *format = has_extension ? trispawn_format_of_path(path) : TRISPAWN_FORMAT_PNG;
    if (*format != TRISPAWN_FORMAT_AUTO)
        return TRISPAWN_OK;
    return ts_invalid(context, "cannot write %s: a picture's name ends in .png, .jpg, .bmp or .tga",
                      path);
}

static trispawn_status read_desc(trispawn_context *context, trispawn_encode_desc *desc,
                                 const trispawn_encode_desc *given, const char *path) {
    *desc = (trispawn_encode_desc)TRISPAWN_ENCODE_DESC_INIT;
    if (given)
        TS_TRY(ts_read_struct(context, desc, given, "encode_desc"));
    if ((unsigned)desc->format > TRISPAWN_FORMAT_TGA)
        return ts_invalid(context, "format is %d, which is no trispawn_format", (int)desc->format);
    if ((unsigned)desc->encoder > TRISPAWN_ENCODER_RUNS)
        return ts_invalid(context, "encoder is %d, which is no trispawn_encoder",
                          (int)desc->encoder);
    if (desc->jpeg_quality < 1 || desc->jpeg_quality > 100)
        return ts_invalid(context, "jpeg_quality is %u, but must be 1 to 100", desc->jpeg_quality);
    if (desc->format == TRISPAWN_FORMAT_AUTO)
        TS_TRY(choose_format(context, path, &desc->format));
    if (desc->encoder == TRISPAWN_ENCODER_RUNS && desc->format != TRISPAWN_FORMAT_PNG)
        return ts_invalid(context, "encoder is runs, which writes only PNG");
    if (desc->encoder == TRISPAWN_ENCODER_AUTO)
        desc->encoder =
            desc->format == TRISPAWN_FORMAT_PNG ? TRISPAWN_ENCODER_RUNS : TRISPAWN_ENCODER_STB;
    return TRISPAWN_OK;
}

static trispawn_status check_size(trispawn_context *context, const trispawn_encode_desc *desc,
                                  const trispawn_frame *frame) {
    TS_TRY(ts_check_apng(context, desc, frame));
    if (desc->encoder == TRISPAWN_ENCODER_RUNS)
        return TRISPAWN_OK;
    if ((size_t)frame->width * frame->height * frame->channels > TS_STB_MAX_BYTES)
        return ts_invalid(context,
                          "%ux%u is past stb's limit of %zu bytes of pixels: only a PNG from the "
                          "runs encoder can be larger",
                          frame->width, frame->height, TS_STB_MAX_BYTES);
    uint32_t limit = desc->format == TRISPAWN_FORMAT_JPEG  ? MAX_JPEG_SIDE
                     : desc->format == TRISPAWN_FORMAT_TGA ? UINT16_MAX
                                                           : TRISPAWN_MAX_SIDE;
    if (TS_MAX(frame->width, frame->height) > limit)
        return ts_invalid(context, "%ux%u is past this format's limit of %u px a side: use PNG",
                          frame->width, frame->height, limit);
    return TRISPAWN_OK;
}

static trispawn_status check_recipes(trispawn_context *context, const ts_encode_job *job) {
    for (uint32_t i = 0; i < job->frame.count && job->recipes; i++)
        if (job->recipes[i] && strlen(job->recipes[i]) > TRISPAWN_MAX_RECIPE_BYTES)
            return ts_invalid(context, "recipes[%u] is past the limit of %d bytes", i,
                              TRISPAWN_MAX_RECIPE_BYTES);
    return TRISPAWN_OK;
}

trispawn_status trispawn_check_encode(trispawn_context *context, const trispawn_encode_desc *desc,
                                      const trispawn_frame *frame, const char *path) {
    trispawn_encode_desc own;
    trispawn_frame layout;
    TS_TRY(ts_enter(context));
    TS_TRY(read_desc(context, &own, desc, path));
    TS_TRY(ts_read_frame_layout(context, &layout, frame));
    return check_size(context, &own, &layout);
}

static trispawn_status read_job(trispawn_context *context, const trispawn_encode_desc *given,
                                const trispawn_frame *frame, const char *path,
                                trispawn_encode_desc *desc, ts_encode_job *job) {
    TS_TRY(ts_enter(context));
    TS_TRY(read_desc(context, desc, given, path));
    TS_TRY(ts_read_frame(context, &job->frame, frame));
    TS_TRY(check_size(context, desc, &job->frame));
    job->format = desc->format;
    job->encoder = desc->encoder;
    job->jpeg_quality = desc->jpeg_quality;
    job->recipes = desc->recipes;
    return check_recipes(context, job);
}

static trispawn_status run_job(trispawn_context *context, const ts_encode_job *job) {
    return job->encoder == TRISPAWN_ENCODER_RUNS ? ts_encode_runs(context, job)
                                                 : ts_encode_with_stb(context, job);
}

typedef struct receiver {
    trispawn_context *context;
    trispawn_receive_fn receive;
    void *user;
    trispawn_output *output; /* takes the place of `receive` */
    trispawn_encode_desc desc;
    size_t held; /* bytes of the file in hand that came in earlier parts */
} receiver;

static trispawn_status hold_part(receiver *to, const void *part, size_t bytes) {
    ts_block *file = &to->context->scratch[TS_USE_ENCODE_FILE].in[TS_SPACE_HOST];
    if (to->held + bytes > file->bytes) {
        ts_block grown = {.bytes = 2 * (to->held + bytes)};
        TS_TRY(ts_allocate(to->context, TS_SPACE_HOST, grown.bytes, &grown.data));
        if (to->held > 0)
            memcpy(grown.data, file->data, to->held);
        ts_release(TS_SPACE_HOST, file->data);
        *file = grown;
    }
    memcpy((uint8_t *)file->data + to->held, part, bytes);
    to->held += bytes;
    return TRISPAWN_OK;
}

/* A picture goes to a file as it comes, but whole to a caller or into an animation. */
static trispawn_status deliver(void *user, uint32_t picture, const void *part, size_t bytes,
                               bool last) {
    receiver *to = user;
    bool animated = to->desc.film_frames > 0;
    if (to->output && !animated)
        return trispawn_output_write(to->context, to->output, part, bytes);
    if (!last || to->held > 0) {
        TS_TRY(hold_part(to, part, bytes));
        if (!last)
            return TRISPAWN_OK;
        part = to->context->scratch[TS_USE_ENCODE_FILE].in[TS_SPACE_HOST].data;
        bytes = to->held;
        to->held = 0;
    }
    if (animated)
        TS_TRY(ts_apng_piece(to->context, &to->desc, picture, &part, &bytes));
    if (to->output)
        return trispawn_output_write(to->context, to->output, part, bytes);
    if (to->receive(to->user, picture, part, bytes) != 0)
        return ts_fail(to->context, TRISPAWN_CANCELLED, "cancelled");
    return TRISPAWN_OK;
}

trispawn_status trispawn_encode(trispawn_context *context, const trispawn_encode_desc *desc,
                                const trispawn_frame *frame, trispawn_receive_fn receive,
                                void *user) {
    receiver to = {.context = context, .receive = receive, .user = user};
    ts_encode_job job = {.deliver = deliver, .user = &to};
    TS_TRY(read_job(context, desc, frame, NULL, &to.desc, &job));
    return receive ? run_job(context, &job) : ts_invalid(context, "receive is NULL");
}

trispawn_status trispawn_save(trispawn_context *context, const trispawn_encode_desc *desc,
                              const trispawn_frame *frame, const char *path) {
    receiver to = {.context = context};
    ts_encode_job job = {.deliver = deliver, .user = &to};
    TS_TRY(read_job(context, desc, frame, path, &to.desc, &job));
    if (job.frame.count != TS_MAX(to.desc.film_frames, 1))
        return ts_invalid(context,
                          "frame.count is %u, but a file holds one picture, or all of an animation",
                          job.frame.count);
    TS_TRY(trispawn_output_open(context, path, &to.output));
    trispawn_status status = run_job(context, &job);
    if (status == TRISPAWN_OK)
        return trispawn_output_commit(context, to.output);
    trispawn_output_discard(to.output);
    return status;
}
