/* ffmpeg writes to a file with no name, which is copied to the output only if all went well. So
 * ffmpeg never sees a user's text, and nothing is left behind however either program ends. */
#include "cli/batch/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/batch/crew.h"

enum { MOST_WORDS = 48 };

/* Its palette is made from the whole film, which ffmpeg holds in memory meanwhile. */
static const uint64_t MAX_GIF_PIXELS = 1000000000;

typedef struct video {
    const char *extension;
    const char *words; /* with a space between each two */
    const char *with_alpha, *without_alpha;
} video;

#define IN_REC_709                                                                                 \
    "-vf scale=out_color_matrix=bt709 -colorspace bt709 -color_primaries bt709 -color_trc "        \
    "iec61966-2-1"

enum { GIF, MP4 };
static const video VIDEOS[] = {
    [GIF] = {".gif",
             "-filter_complex split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer -f gif",
             "", ""},
    [MP4] = {".mp4", IN_REC_709 " -crf 17 -movflags +faststart -f mp4", NULL, "-pix_fmt yuv420p"},
    {".webm", IN_REC_709 " -c:v libvpx-vp9 -crf 24 -b:v 0 -row-mt 1 -f webm", "-pix_fmt yuva420p",
     "-pix_fmt yuv420p"}};

static const video *video_for(const char *path) {
    for (size_t i = 0; i < CLI_COUNT_OF(VIDEOS); i++)
        if (cli_has_extension(path, VIDEOS[i].extension))
            return &VIDEOS[i];
    return NULL;
}

bool cli_is_video(const char *path) {
    return video_for(path);
}

static trispawn_status check_video(const cli_series *series, const video *kind) {
    const trispawn_frame *frame = &series->picture.frame;
    if (frame->channels == 4 && !kind->with_alpha)
        return cli_invalid(
            "an MP4 cannot hold transparency: use .webm or .png, or an opaque background");
    if (kind == &VIDEOS[MP4] && (frame->width | frame->height) % 2)
        return cli_invalid("the frames are %ux%u, but an MP4 needs even sides", frame->width,
                           frame->height);
    if (kind == &VIDEOS[GIF] &&
        (uint64_t)frame->width * frame->height > MAX_GIF_PIXELS / series->count)
        return cli_invalid(
            "the film is past a GIF's limit of 1e9 pixels in all: use .png, .mp4 or .webm");
    return TRISPAWN_OK;
}

typedef struct child {
    pid_t id;
    int frames[2]; /* a pipe */
    FILE *film, *log;
} child;

/* Returns 0 or an errno. */
static int start(child *ffmpeg, const cli_series *series, const video *kind) {
    const trispawn_frame *frame = &series->picture.frame;
    bool alpha = frame->channels == 4;
    char line[640], *words[MOST_WORDS], *rest;
    (void)snprintf(line, sizeof line,
                   "ffmpeg -loglevel error -y -f rawvideo -pixel_format %s -video_size %ux%u "
                   "-framerate %g -i pipe:0 %s %s file:/dev/stdout",
                   alpha ? "rgba" : "rgb24", frame->width, frame->height, series->encode.fps,
                   kind->words, alpha ? kind->with_alpha : kind->without_alpha);
    for (size_t i = 0; (words[i] = strtok_r(i ? NULL : line, " ", &rest));)
        i++;

    ffmpeg->film = tmpfile();
    ffmpeg->log = tmpfile();
    if (!ffmpeg->film || !ffmpeg->log || pipe2(ffmpeg->frames, O_CLOEXEC) != 0)
        return errno;
    (void)fcntl(ffmpeg->frames[1], F_SETPIPE_SZ, CLI_PIPE_BYTES);
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    const int streams[] = {ffmpeg->frames[0], fileno(ffmpeg->film), fileno(ffmpeg->log)};
    for (int i = 0; i < 3 && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    error = error ? error : posix_spawnp(&ffmpeg->id, words[0], &actions, NULL, words, environ);
    (void)posix_spawn_file_actions_destroy(&actions);
    return error;
}

static trispawn_status feed(child *ffmpeg, cli_series *series) {
    char path[32];
    cli_sink sink;
    (void)snprintf(path, sizeof path, "/dev/fd/%d", ffmpeg->frames[1]);
    trispawn_status status = cli_sink_open(&sink, series->call->context, path, true);
    (void)close(ffmpeg->frames[0]);
    (void)close(ffmpeg->frames[1]);
    series->stream = sink.file;
    return status == TRISPAWN_OK ? cli_sink_close(&sink, cli_make_series(series)) : status;
}

/* When a write to ffmpeg has failed, its own message has the cause. */
static trispawn_status finish(child *ffmpeg, const cli_series *series, trispawn_status status) {
    bool ours = status != TRISPAWN_OK && status != TRISPAWN_ERROR_FILE;
    int ending = 0;
    do
        if (ours || cli_interrupted())
            (void)kill(ffmpeg->id, SIGKILL);
    while (waitpid(ffmpeg->id, &ending, 0) < 0 && errno == EINTR);
    if (ours)
        return cli_fail(status, "%s", series->error);
    if (ending == 0 && status == TRISPAWN_OK)
        return status;
    char line[256] = "it gave no reason";
    rewind(ffmpeg->log);
    if (fgets(line, sizeof line, ffmpeg->log))
        line[strcspn(line, "\r\n")] = '\0';
    return cli_fail(TRISPAWN_ERROR_FILE, "ffmpeg failed to make %s: %s", series->folder, line);
}

static trispawn_status copy_film(FILE *film, cli_sink *sink) {
    char block[1 << 16];
    rewind(film);
    for (size_t bytes; (bytes = fread(block, 1, sizeof block, film)) > 0;)
        CLI_TRY(cli_sink_write(sink, block, bytes));
    if (ferror(film) || ftell(film) == 0)
        return cli_fail(TRISPAWN_ERROR_FILE, "ffmpeg left no film that can be read");
    return TRISPAWN_OK;
}

trispawn_status cli_write_video(cli_series *series) {
    const video *kind = video_for(series->folder);
    child ffmpeg = {0};
    cli_sink sink;
    CLI_TRY(check_video(series, kind));
    CLI_TRY(cli_sink_open(&sink, series->call->context, series->folder, true));
    int error = start(&ffmpeg, series, kind);
    trispawn_status status = error ? cli_fail(TRISPAWN_ERROR_UNAVAILABLE,
                                              "a %s needs the ffmpeg program, which cannot be "
                                              "started: %s; a .png film needs nothing",
                                              kind->extension, strerror(error))
                                   : finish(&ffmpeg, series, feed(&ffmpeg, series));
    if (status == TRISPAWN_OK)
        status = copy_film(ffmpeg.film, &sink);
    if (ffmpeg.film)
        (void)fclose(ffmpeg.film);
    if (ffmpeg.log)
        (void)fclose(ffmpeg.log);
    return cli_sink_close(&sink, status);
}
