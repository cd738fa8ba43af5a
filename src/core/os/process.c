/* Other programs, which the command talks to through pipes. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/os/os.h"

enum { MOST_WORDS = 62 };

/* `streams` become its descriptors from 0 up. */
static int spawn(ts_process *process, const char *const *words, const int *streams, int count) {
    posix_spawn_file_actions_t actions;
    pid_t id = 0;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int i = 0; i < count && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (!error)
        error = posix_spawnp(&id, words[0], &actions, NULL, (char *const *)words, environ);
    (void)posix_spawn_file_actions_destroy(&actions);
    process->id = id;
    return error;
}

int ts_start_process(ts_process *process, const char *const *words, ts_staged *file) {
    const char *all[MOST_WORDS + 2] = {NULL};
    size_t count = 0;
    for (; words[count] && count < MOST_WORDS; count++)
        all[count] = words[count];
    all[count] = file ? "/dev/fd/3" : NULL;
    int in[2] = {-1, -1}, out[2] = {-1, -1};
    int error = pipe2(in, O_CLOEXEC) == 0 && pipe2(out, O_CLOEXEC) == 0 ? 0 : errno;
    process->input = error ? NULL : fdopen(in[1], "wb");
    process->output = error ? NULL : fdopen(out[0], "rb");
    if (!error && (!process->input || !process->output))
        error = ENOMEM;
    if (!error)
        error = spawn(process, all, (int[]){in[0], out[1], out[1], file ? (int)file->file : -1},
                      file ? 4 : 3);
    (void)close(in[0]);
    (void)close(out[1]);
    if (error) {
        (void)(process->input ? fclose(process->input) : close(in[1]));
        (void)(process->output ? fclose(process->output) : close(out[0]));
    }
    return error;
}

bool ts_end_process(const ts_process *process, bool kills) {
    for (int ending;;) {
        if (kills || ts_interrupted())
            (void)kill((pid_t)process->id, SIGKILL);
        if (waitpid((pid_t)process->id, &ending, 0) >= 0)
            return ending == 0;
        if (errno != EINTR)
            return false;
    }
}
