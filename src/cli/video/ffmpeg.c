/* MP4, WebM and MOV, which the ffmpeg program makes from raw frames. It writes a file that is
 * staged beside the output, so it never sees a user's text. Some releases exit with 0 after a
 * failed write, so any error in its log is a failure too. */
#include <pthread.h>
#include <stdarg.h>

#include "cli/batch/worker_pool.h"
#include "cli/video/video.h"

enum { MOST_WORDS = 60 };

typedef struct ffmpeg {
    ts_process process;
    pthread_t listener;
    bool stopped_reading;
    char log[1 << 16];
} ffmpeg;

/* All of the log is read, or ffmpeg would wait to write it. */
static void *listen_to(void *user) {
    ffmpeg *self = user;
    self->log[fread(self->log, 1, sizeof self->log - 1, self->process.output)] = '\0';
    while (getc(self->process.output) != EOF)
        continue;
    return NULL;
}

/* `line` has a space between each two words. */
static trispawn_status start(ffmpeg *self, char *line, ts_staged *file) {
    const char *words[MOST_WORDS + 1] = {line};
    for (size_t count = 1; count < MOST_WORDS && (line = strchr(line, ' '));
         words[count++] = ++line)
        *line = '\0';
    self->stopped_reading = false;
    int error = ts_start_process(&self->process, words, file);
    if (error)
        return cli_fail(
            TRISPAWN_ERROR_UNAVAILABLE,
            "a video needs the ffmpeg program, which cannot be started: %s; a .png, .gif "
            "or .webp needs nothing",
            strerror(error));
    if (pthread_create(&self->listener, NULL, listen_to, self) == 0)
        return TRISPAWN_OK;
    (void)ts_end_process(&self->process, true);
    (void)fclose(self->process.input);
    (void)fclose(self->process.output);
    return cli_no_memory();
}

static bool finish(ffmpeg *self, bool kills) {
    (void)fclose(self->process.input);
    bool succeeded = ts_end_process(&self->process, kills);
    pthread_join(self->listener, NULL);
    (void)fclose(self->process.output);
    return succeeded;
}

/* ---- each format's words ---- */

__attribute__((format(printf, 2, 3))) static void add(ts_text *line, const char *format, ...) {
    va_list args;
    va_start(args, format);
    line->length +=
        (size_t)vsnprintf(line->data + line->length, line->capacity - line->length, format, args);
    va_end(args);
}

/* Left to itself, an ffmpeg without libx264 would take MPEG-4 Part 2, which browsers refuse. */
static trispawn_status add_h264(ts_text *line, const cli_video *video, ffmpeg *self) {
    const trispawn_frame *frame = &video->series->requests.frame;
    if (frame->channels == 4)
        return cli_invalid("an MP4 cannot hold transparency: use .webm, .mov, .webp or .png, or an "
                           "opaque background");
    if ((frame->width | frame->height) % 2)
        return cli_invalid("the frames are %ux%u, but an MP4 needs even sides", frame->width,
                           frame->height);
    TS_TRY(start(self, (char[]){"ffmpeg -hide_banner -encoders"}, NULL));
    bool listed = finish(self, false);
    long quantizer = lround(51 - 0.38 * video->quality), fixed = TS_MIN(quantizer + 4, 51);
    if (!listed || strstr(self->log, " libx264 "))
        add(line, " -c:v libx264 -crf %ld", quantizer);
    else if (strstr(self->log, " libopenh264 "))
        add(line, " -c:v libopenh264 -qmin %ld -qmax %ld", fixed, fixed);
    else
        return cli_fail(TRISPAWN_ERROR_UNAVAILABLE,
                        "this ffmpeg has neither libx264 nor libopenh264, so it cannot make H.264: "
                        "install another, or use .webm");
    add(line, " -movflags +faststart -f mp4");
    return TRISPAWN_OK;
}

static trispawn_status spell(ts_text *line, const cli_video *video, ffmpeg *self) {
    const trispawn_frame *frame = &video->series->requests.frame;
    const char *extension = video->format->extension, *alpha = frame->channels == 4 ? "a" : "";
    bool is_mov = strcmp(extension, "mov") == 0;
    add(line,
        "ffmpeg -loglevel level+error -y -f rawvideo -pixel_format %s -video_size %ux%u -framerate "
        "%g "
        "-i pipe:0 -vf "
        "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv%s%s,"
        "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
        "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1",
        *alpha ? "rgba" : "rgb24", frame->width, frame->height, video->series->encode.fps, alpha,
        is_mov ? "444p10le" : "420p");
    if (is_mov)
        add(line, " -c:v prores_ks -profile:v 4444 -alpha_bits %d -qscale:v %.0f -f mov",
            *alpha ? 8 : 0, 32 - 0.3 * video->quality);
    else if (strcmp(extension, "webm") == 0)
        add(line,
            " -c:v libvpx-vp9 -crf %.0f -b:v 0 -deadline realtime -cpu-used 7 -row-mt 1 -f webm",
            63 - 0.43 * video->quality);
    else
        return add_h264(line, video, self);
    return TRISPAWN_OK;
}

/* ---- running it ---- */

/* When a write to ffmpeg fails, its own log has the cause. */
static trispawn_status feed(void *user, const void *pixels, size_t bytes) {
    ffmpeg *self = user;
    if (ts_write_stream(self->process.input, pixels, bytes) == 0)
        return TRISPAWN_OK;
    self->stopped_reading = true;
    return TRISPAWN_ERROR_FILE;
}

static trispawn_status encode(ffmpeg *self, cli_series *series, char *line, ts_staged *file) {
    TS_TRY(start(self, line, file));
    ts_widen_pipe(self->process.input);
    series->stream = (cli_sink){.write = feed, .user = self};
    trispawn_status status = cli_make_series(series);
    bool ours = status != TRISPAWN_OK && !self->stopped_reading;
    bool succeeded = finish(self, ours) && status == TRISPAWN_OK;
    if (ours || ts_interrupted())
        return cli_fail(ours ? status : TRISPAWN_CANCELLED, "%s", series->error);
    const char *cause = strstr(self->log, "[error] ");
    cause = cause ? cause : strstr(self->log, "[fatal] ");
    if (succeeded && !cause)
        return TRISPAWN_OK;
    cause = cause ? cause + strlen("[error] ") : *self->log ? self->log : "it gave no reason";
    return cli_fail(TRISPAWN_ERROR_FILE, "ffmpeg failed to make %s: %.*s", series->folder,
                    (int)TS_MIN(strcspn(cause, "\r\n"), 256), cause);
}

trispawn_status cli_write_with_ffmpeg(cli_video *video) {
    trispawn_context *context = video->series->call->context;
    const char *path = video->series->folder;
    char line[1024];
    ffmpeg self;
    ts_staged file;
    TS_TRY(spell(&(ts_text){line, sizeof line, 0}, video, &self));
    trispawn_status status = ts_check_writing(context, path, ts_stage(&file, path));
    if (status == TRISPAWN_OK)
        status = encode(&self, video->series, line, &file);
    if (status == TRISPAWN_OK && ts_staged_is_empty(&file))
        status = cli_fail(TRISPAWN_ERROR_FILE, "ffmpeg failed to make %s: it wrote nothing", path);
    if (status == TRISPAWN_OK)
        status = ts_check_writing(context, path, ts_commit_staged(&file));
    ts_discard_staged(&file);
    return status;
}
