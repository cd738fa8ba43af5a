#include "cli/cli.h"

const cli_command *const cli_commands[] = {
    &cli_render, &cli_fit, &cli_spawn, &cli_draw, &cli_batch, &cli_animate, &cli_devices, NULL,
};
