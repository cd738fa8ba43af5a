/* The command's signals, standard streams and clock. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "core/os/os.h"

static atomic_int caught_signal;

void ts_prepare_console(void) {
    /* A file must not get the number of a closed stream. These stand-ins fail as that would. */
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)signal(SIGCHLD, SIG_DFL);
}

static void remember_signal(int number) {
    atomic_store(&caught_signal, number);
}

void ts_catch_interruptions(void) {
    static const int STOPPING[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = remember_signal, .sa_flags = (int)SA_RESETHAND}, old;
    for (size_t i = 0; i < TS_COUNT_OF(STOPPING); i++)
        if (sigaction(STOPPING[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN) /* nohup */
            (void)sigaction(STOPPING[i], &action, NULL);
}

bool ts_interrupted(void) {
    return atomic_load(&caught_signal) != 0;
}

void ts_die_if_interrupted(void) {
    if (ts_interrupted())
        (void)raise(atomic_load(&caught_signal));
}

bool ts_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

int ts_write_stream(FILE *stream, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes && !ts_interrupted();) {
        ssize_t written = write(fileno(stream), (const char *)data + done, bytes - done);
        if (written < 0 && errno != EINTR)
            return errno;
        done += (size_t)TS_MAX(written, 0);
    }
    return 0;
}

void ts_widen_pipe(FILE *stream) {
    (void)fcntl(fileno(stream), F_SETPIPE_SZ, 1 << 20);
}

double ts_seconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void ts_sleep(double seconds) {
    (void)usleep((useconds_t)(seconds * 1e6));
}
