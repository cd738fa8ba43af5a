#ifndef CLI_SVG_SVG_H
#define CLI_SVG_SVG_H

#include "cli/picture.h"
#include "cli/tables/table.h"

/* Writes `table`, or the picture's scenes if that is NULL. */
trispawn_status cli_write_svg(cli_sink *sink, const cli_picture *picture, const cli_table *table,
                              const char *recipe);

#endif
