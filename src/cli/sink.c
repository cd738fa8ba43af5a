#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/cli.h"

static trispawn_status stdout_failed(void) {
    return cli_fail(TRISPAWN_ERROR_FILE, "cannot write to stdout: %s", strerror(errno));
}

trispawn_status cli_flush_stdout(void) {
    return fflush(stdout) == 0 && !ferror(stdout) ? TRISPAWN_OK : stdout_failed();
}

trispawn_status cli_sink_open(cli_sink *sink, trispawn_context *context, const char *path,
                              bool binary) {
    *sink = (cli_sink){context, NULL};
    if (strcmp(path, "-") != 0)
        return trispawn_output_open(context, path, &sink->file);
    if (binary && isatty(STDOUT_FILENO))
        return cli_invalid("stdout is a terminal; redirect it, or give -o a file");
    return TRISPAWN_OK;
}

trispawn_status cli_sink_write(cli_sink *sink, const void *data, size_t bytes) {
    if (sink->file && !cli_interrupted())
        return trispawn_output_write(sink->context, sink->file, data, bytes);
    for (size_t done = 0; done < bytes && !cli_interrupted();) {
        ssize_t written = write(STDOUT_FILENO, (const char *)data + done, bytes - done);
        if (written < 0 && errno != EINTR)
            return stdout_failed();
        done += (size_t)CLI_MAX(written, 0);
    }
    return cli_interrupted() ? TRISPAWN_CANCELLED : TRISPAWN_OK;
}

trispawn_status cli_sink_close(cli_sink *sink, trispawn_status status) {
    trispawn_output *file = sink->file;
    sink->file = NULL;
    if (status == TRISPAWN_OK && cli_interrupted())
        status = TRISPAWN_CANCELLED;
    if (file && status == TRISPAWN_OK)
        return trispawn_output_commit(sink->context, file);
    trispawn_output_discard(file);
    return status;
}

bool cli_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool cli_is_stream(const char *path) {
    return strcmp(path, "-") == 0 || (strncmp(path, "/dev/", 5) == 0 && !strchr(path, '.'));
}
