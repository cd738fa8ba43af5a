/* What fitting one picture and fitting a folder share. */
#ifndef TS_CLI_FIT_FIT_H
#define TS_CLI_FIT_FIT_H

#include "cli/cli.h"

/* The command's flags, checked. */
typedef struct cli_fitting {
    trispawn_fit_desc desc;
    trispawn_picture *weights; /* or NULL */
} cli_fitting;

/* Fits the picture at `path`, and makes the call's recipe carry the shapes, their frame and their
 * background. */
trispawn_status cli_fit_picture(cli_call *call, const cli_fitting *fitting, const char *path);

/* Writes those shapes as a picture or a table, by the name. */
trispawn_status cli_write_fitted(cli_call *call, const char *path);
/* Refuses the flags that it would, before there are shapes. */
trispawn_status cli_check_fitted(const cli_call *call, const char *path);

/* folder.c */

trispawn_status cli_fit_folder(cli_call *call, const cli_fitting *fitting, const char *output);

#endif
