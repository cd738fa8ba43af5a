#ifndef TS_CLI_RENDER_H
#define TS_CLI_RENDER_H

#include "cli/cli.h"

bool cli_is_picture_name(const char *path);
/* Reads --encoder and --quality for a picture of this name, and refuses one that does not apply. */
trispawn_status cli_picture_flags(const cli_call *call, const char *path,
                                  trispawn_encode_desc *encode);
/* Draws the call's recipe into a file of the format that its name gives. */
trispawn_status cli_write_picture(cli_call *call, const char *path);

#endif
