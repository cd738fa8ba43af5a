/* The input is a picture of any format. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "picture/decode.h"

/* libheif 1.15 leaks a few bytes on some failures, such as dav1d's. A leak of our own would still
 * show in tests/cli under ASan. */
const char *__lsan_default_suppressions(void) {
    return "leak:libheif.so\nleak:libdav1d.so";
}

/* A few bytes can describe a huge picture, which would take the run's time. */
static int cancel(void *user, double done) {
    (void)user;
    require(done > 0 && done <= 1);
    return 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    trispawn_context *context = fuzz_context();
    trispawn_set_progress(context, cancel, NULL);
    uint8_t *copy = fuzz_mended_copy(data, size);
    ts_picture_file file = {context, "input", copy, .bytes = size};
    trispawn_picture picture = {0};
    trispawn_status status = ts_decode_picture(&file, &picture);
    if (status == TRISPAWN_OK)
        require(picture.width > 0 && picture.height > 0 && picture.pixels);
    else if (status != TRISPAWN_CANCELLED)
        require(strstr(trispawn_last_error(context), "input"));
    free(picture.pixels);
    free(copy);
    return 0;
}
