/* Messages, progress and signals. */
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"

static const double FIRST_PROGRESS_SECONDS = 0.5, PROGRESS_SECONDS = 0.1;

static atomic_int caught_signal;
static atomic_bool error_reported;

/* Guarded by stderr's lock. */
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
    flockfile(stderr);
    clear_progress();
    (void)fprintf(stderr, "trispawn: %s\n", line);
    funlockfile(stderr);
}

void cli_note(const char *format, ...) {
    va_list args;
    va_start(args, format);
    print_line(format, args);
    va_end(args);
}

void cli_error(const char *format, ...) {
    if (cli_interrupted() || atomic_exchange(&error_reported, true))
        return;
    va_list args;
    va_start(args, format);
    print_line(format, args);
    va_end(args);
}

static void remember_signal(int number) {
    atomic_store(&caught_signal, number);
}

/* Without SA_RESTART, a read or write that waits on a pipe gives up. A second signal kills. */
void cli_catch_signals(void) {
    static const int STOPPING[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = remember_signal, .sa_flags = (int)SA_RESETHAND}, old;
    for (size_t i = 0; i < CLI_COUNT_OF(STOPPING); i++)
        if (sigaction(STOPPING[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN) /* nohup */
            (void)sigaction(STOPPING[i], &action, NULL);
}

void cli_catch_write_errors(void) {
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

bool cli_interrupted(void) {
    return atomic_load(&caught_signal) != 0;
}

int cli_progress(void *label, double done) {
    struct timespec clock;
    (void)clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
    flockfile(stderr);
    if (progress_line.due == 0) {
        progress_line.due = now + FIRST_PROGRESS_SECONDS;
    } else if (now >= progress_line.due) {
        progress_line.due = now + PROGRESS_SECONDS;
        progress_line.shown = isatty(STDERR_FILENO);
        if (progress_line.shown)
            (void)fprintf(stderr, "\r%s %3d%%\033[K", label ? (const char *)label : "working",
                          (int)(done * 100));
    }
    funlockfile(stderr);
    return cli_interrupted();
}

int cli_finish(trispawn_status status, const trispawn_context *context) {
    clear_progress();
    /* Dying of the signal, rather than exiting, also stops a shell's loop. */
    if (cli_interrupted())
        (void)raise(atomic_load(&caught_signal));
    if (status == TRISPAWN_OK)
        return 0;
    cli_error("%s", trispawn_last_error(context));
    return status == TRISPAWN_ERROR_INVALID ? 2 : 1;
}
