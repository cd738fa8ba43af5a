/* Messages and progress. */
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>

#include "cli/cli.h"

static const double FIRST_PROGRESS_SECONDS = 0.5, PROGRESS_SECONDS = 0.1;

static const char BAR[] = "########################";

static atomic_bool error_reported;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards stderr, and this: */
static struct {
    double due;
    bool shown;
} progress_line;

static void clear_progress(void) {
    if (progress_line.shown)
        (void)fputs("\r\033[K", stderr);
    progress_line.shown = false;
}

__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list args) {
    char line[2048];
    (void)vsnprintf(line, sizeof line, format, args);
    /* Messages quote users' text, which must not break the line or drive a terminal. */
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = '?';
    pthread_mutex_lock(&lock);
    clear_progress();
    (void)fprintf(stderr, "trispawn: %s\n", line);
    (void)fflush(stderr);
    pthread_mutex_unlock(&lock);
}

void cli_note(const char *format, ...) {
    va_list args;
    va_start(args, format);
    print_line(format, args);
    va_end(args);
}

void cli_error(const char *format, ...) {
    if (ts_interrupted() || atomic_exchange(&error_reported, true))
        return;
    va_list args;
    va_start(args, format);
    print_line(format, args);
    va_end(args);
}

trispawn_status cli_check_file(int error, const char *doing, const char *path) {
    return error ? cli_fail(TRISPAWN_ERROR_FILE, "cannot %s %s: %s", doing, path, strerror(error))
                 : TRISPAWN_OK;
}

int cli_progress(void *label, double done) {
    double now = ts_seconds();
    pthread_mutex_lock(&lock);
    if (progress_line.due == 0) {
        progress_line.due = now + FIRST_PROGRESS_SECONDS;
    } else if (now >= progress_line.due) {
        progress_line.due = now + PROGRESS_SECONDS;
        progress_line.shown = ts_is_terminal(stderr);
        if (progress_line.shown)
            (void)fprintf(stderr, "\r%s [%-*.*s] %3d%%\033[K",
                          label ? (const char *)label : "working", (int)strlen(BAR),
                          (int)(done * (double)strlen(BAR)), BAR, (int)(done * 100));
        (void)fflush(stderr);
    }
    pthread_mutex_unlock(&lock);
    return ts_interrupted();
}

int cli_finish(trispawn_status status, const trispawn_context *context) {
    clear_progress();
    ts_die_if_interrupted();
    if (status == TRISPAWN_OK)
        return 0;
    cli_error("%s", trispawn_last_error(context));
    return status == TRISPAWN_ERROR_INVALID ? 2 : 1;
}
