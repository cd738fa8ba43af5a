#ifndef CLI_SVG_H
#define CLI_SVG_H

#include "cli/tables/csv.h"

/* Writes `table`, or `scene` if that is NULL, at the size of `frame`, which needs no pixels. */
trispawn_status cli_write_svg(cli_sink *sink, const trispawn_spawn_desc *scene,
                              const cli_table *table, const trispawn_draw_desc *draw,
                              const trispawn_frame *frame, const char *recipe);

#endif
