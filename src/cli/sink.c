/* Where the commands' bytes go, and small files read back. */
#include <stdlib.h>
#include <strings.h>

#include "cli/cli.h"

trispawn_status cli_flush_stdout(void) {
    return cli_check_file(fflush(stdout) == 0 && !ferror(stdout) ? 0 : errno, "write to", "stdout");
}

trispawn_status cli_sink_open(cli_sink *sink, trispawn_context *context, const char *path,
                              bool binary) {
    *sink = (cli_sink){.context = context};
    if (strcmp(path, "-") != 0)
        return trispawn_output_open(context, path, &sink->file);
    if (binary && ts_is_terminal(stdout))
        return cli_invalid("stdout is a terminal; redirect it, or give -o a file");
    return TRISPAWN_OK;
}

trispawn_status cli_sink_write(cli_sink *sink, const void *data, size_t bytes) {
    if (ts_interrupted())
        return TRISPAWN_CANCELLED;
    if (sink->write)
        return sink->write(sink->user, data, bytes);
    if (sink->file)
        return trispawn_output_write(sink->context, sink->file, data, bytes);
    TS_TRY(cli_check_file(ts_write_stream(stdout, data, bytes), "write to", "stdout"));
    return ts_interrupted() ? TRISPAWN_CANCELLED : TRISPAWN_OK;
}

trispawn_status cli_sink_close(cli_sink *sink, trispawn_status status) {
    trispawn_output *file = sink->file;
    sink->file = NULL;
    if (status == TRISPAWN_OK && ts_interrupted())
        status = TRISPAWN_CANCELLED;
    if (file && status == TRISPAWN_OK)
        return trispawn_output_commit(sink->context, file);
    trispawn_output_discard(file);
    return status;
}

trispawn_status cli_write_file(trispawn_context *context, const char *path, const void *data,
                               size_t bytes) {
    cli_sink sink;
    TS_TRY(cli_sink_open(&sink, context, path, true));
    return cli_sink_close(&sink, cli_sink_write(&sink, data, bytes));
}

trispawn_status cli_make_room(cli_bytes *bytes, size_t count) {
    if (count > bytes->capacity - bytes->count) {
        size_t capacity = TS_MAX(bytes->count + count, 2 * bytes->capacity);
        char *grown = realloc(bytes->data, capacity);
        if (!grown)
            return cli_no_memory();
        bytes->data = grown;
        bytes->capacity = capacity;
    }
    return TRISPAWN_OK;
}

trispawn_status cli_append(cli_bytes *bytes, const void *data, size_t count) {
    if (count == 0)
        return TRISPAWN_OK;
    TS_TRY(cli_make_room(bytes, count));
    memcpy(bytes->data + bytes->count, data, count);
    bytes->count += count;
    return TRISPAWN_OK;
}

trispawn_status cli_read_file(const char *path, size_t most, cli_bytes *bytes) {
    ts_file_info about = ts_inspect(path);
    most = about.kind == TS_REGULAR ? TS_MIN(most, about.bytes) : 0;
    bytes->count = 0;
    TS_TRY(cli_make_room(bytes, most + 1));
    FILE *file = most ? ts_open_to_read(path) : NULL;
    if (file)
        bytes->count = fread(bytes->data, 1, most, file);
    int error = most && (!file || ferror(file)) ? errno : 0;
    if (file)
        (void)fclose(file);
    bytes->data[bytes->count] = '\0';
    return cli_check_file(error, "read", path);
}

bool cli_has_extension(const char *path, const char *extension) {
    return strcasecmp(ts_extension_of(path), extension) == 0;
}

bool cli_is_stream(const char *path) {
    if (strncmp(path, "/dev/", 5) == 0)
        return !strchr(path, '.');
    return strcmp(path, "-") == 0 ||
           (!*ts_extension_of(path) && ts_inspect(path).kind == TS_DEVICE);
}

/* "run.2" and "set.v2" are folders. */
bool cli_is_folder_name(const char *path) {
    static const char OTHER_FILES[] = "3g2|3gp|f4v|h264|h265|m2ts|m2v|m4v|mjpeg|ts|y4m";
    const char *extension = ts_extension_of(path);
    size_t letters = strspn(extension, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    bool is_hidden = extension - 1 == path + ts_folder_length(path);
    bool has_extension =
        (letters >= 2 && strlen(extension) - 3 <= 1) || ts_find_choice(extension, OTHER_FILES) >= 0;
    return ts_inspect(path).kind == TS_FOLDER ||
           (strcmp(path, "-") != 0 && (is_hidden || !has_extension));
}
