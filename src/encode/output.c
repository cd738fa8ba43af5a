/* Files that appear whole or not at all. */
#include <stdlib.h>

#include "core/paths.h"
#include "core/request.h"

struct trispawn_output {
    ts_staged staged;
    int error;   /* the errno of a failed write, which the commit repeats */
    char path[]; /* as the caller gave it */
};

trispawn_status trispawn_output_open(trispawn_context *context, const char *path,
                                     trispawn_output **output) {
    if (output)
        *output = NULL;
    TS_TRY(ts_enter(context));
    if (!path || !output)
        return ts_invalid(context, "%s is NULL", path ? "output" : "path");
    if (!path[0])
        return ts_invalid(context, "the output's path is empty");
    size_t path_bytes = strlen(path) + 1;
    trispawn_output *made = malloc(sizeof *made + path_bytes);
    if (!made)
        return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory");
    made->error = 0;
    memcpy(made->path, path, path_bytes);
    trispawn_status status = ts_check_writing(context, path, ts_stage(&made->staged, path));
    if (status == TRISPAWN_OK)
        *output = made;
    else
        trispawn_output_discard(made);
    return status;
}

trispawn_status trispawn_output_write(trispawn_context *context, trispawn_output *output,
                                      const void *data, size_t bytes) {
    TS_TRY(ts_enter(context));
    if (!output || (!data && bytes > 0))
        return ts_invalid(context, "%s is NULL", output ? "data" : "output");
    if (!output->error)
        output->error = ts_write_staged(&output->staged, data, bytes);
    return ts_check_writing(context, output->path, output->error);
}

trispawn_status trispawn_output_commit(trispawn_context *context, trispawn_output *output) {
    trispawn_status status = ts_enter(context);
    if (status == TRISPAWN_OK && !output)
        status = ts_invalid(context, "output is NULL");
    else if (status == TRISPAWN_OK)
        status =
            ts_check_writing(context, output->path,
                             output->error ? output->error : ts_commit_staged(&output->staged));
    trispawn_output_discard(output);
    return status;
}

void trispawn_output_discard(trispawn_output *output) {
    if (output)
        ts_discard_staged(&output->staged);
    free(output);
}
