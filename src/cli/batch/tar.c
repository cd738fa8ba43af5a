#include "cli/batch/tar.h"

#include <stdlib.h>
#include <string.h>

typedef struct header {
    char name[100], mode[8], owner[8], group[8], size[12], time[12], checksum[8], kind;
    char link[100], magic[6], version[2], owner_name[32], group_name[32], device[2][8], prefix[155];
    /* Readers ignore the last 12 bytes. They tell a later run whether the tar is full, without a
     * walk through it. */
    char scenes[8], unused[4];
} header;

_Static_assert(sizeof(header) == CLI_TAR_BLOCK, "a header is one block");

static const char ZEROS[2 * CLI_TAR_BLOCK];

/* Fills all but the last byte, which is the terminator. */
static void put_octal(char *field, size_t bytes, uint64_t value) {
    for (size_t i = bytes - 1; i-- > 0; value /= 8)
        field[i] = (char)('0' + value % 8);
}

trispawn_status cli_tar_add(cli_ordered_buffer *tar, uint64_t scenes, const char *name,
                            const void *data, size_t bytes) {
    if ((uint64_t)bytes >> 33)
        return cli_fail(TRISPAWN_ERROR_FILE, "%s is past a tar's limit of 8 GiB a file", name);
    header head = {.mode = "0000644",
                   .owner = "0000000",
                   .group = "0000000",
                   .time = "00000000000",
                   .kind = '0',
                   .magic = "ustar",
                   .version = {'0', '0'}};
    memcpy(head.name, name, strlen(name));
    put_octal(head.size, sizeof head.size, bytes);
    put_octal(head.scenes, sizeof head.scenes, scenes);
    unsigned sum = ' ' * sizeof head.checksum;
    for (size_t i = 0; i < sizeof head; i++)
        sum += ((const unsigned char *)&head)[i];
    put_octal(head.checksum, sizeof head.checksum, sum);
    TS_TRY(cli_ordered_write(tar, &head, sizeof head));
    TS_TRY(cli_ordered_write(tar, data, bytes));
    return cli_ordered_write(tar, ZEROS, -bytes % CLI_TAR_BLOCK);
}

trispawn_status cli_tar_end(cli_ordered_buffer *tar) {
    return cli_ordered_write(tar, ZEROS, sizeof ZEROS);
}

/* No member has so many zeros in a row as the end does. */
uint64_t cli_tar_scenes(const char *path) {
    cli_ends ends;
    cli_read_ends(path, CLI_TAR_BLOCK, sizeof ZEROS, &ends);
    bool whole = ends.bytes % CLI_TAR_BLOCK == 0 && cli_ends_with(&ends, ZEROS, sizeof ZEROS);
    return whole ? strtoull(ends.head + offsetof(header, scenes), NULL, 8) : 0;
}
