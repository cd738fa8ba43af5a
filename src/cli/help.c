#include "cli/help.h"

#include <stdio.h>
#include <string.h>

const char cli_summary[] = "turn a seed into particles, triangles and pictures";
const char cli_precedence[] = "Flags override a recipe, which overrides a preset.";
const char cli_exit_statuses[] =
    "The exit status is 0, 2 for a bad option or value, and 1 for any other failure.";

static void list_flag(const cli_style *style, const cli_flag *flag) {
    char term[96], meaning[256];
    (void)snprintf(term, sizeof term, "%s--%s%s%s", strcmp(flag->name, "output") ? "" : "-o, ",
                   flag->name, flag->syntax ? " " : "", flag->syntax ? flag->syntax : "");
    if (flag->default_value)
        (void)snprintf(meaning, sizeof meaning, "%s [%s]", flag->help, flag->default_value);
    style->item(term, flag->default_value ? meaning : flag->help);
}

void cli_list_flags(const cli_style *style, const cli_flag *const *flags) {
    for (; *flags; flags++)
        list_flag(style, *flags);
}

static void list_option(const cli_style *style, const trispawn_option *option) {
    cli_flag flag = {option->name, option->syntax, option->default_value, option->help};
    if (cli_is_switch(option))
        flag.syntax = flag.default_value = NULL;
    if (strcmp(option->name, "seed") == 0)
        flag.syntax = "N|random";
    list_flag(style, &flag);
}

/* The first option from `from` on that has the topic and one of the stages, or the table's end. */
static size_t next_in(const char *topic, uint32_t stages, size_t from) {
    for (const trispawn_option *option; (option = trispawn_option_at(from)); from++)
        if (option->stages & stages && strcmp(option->topic, topic) == 0)
            break;
    return from;
}

void cli_list_options(const cli_style *style, uint32_t stages) {
    for (size_t first = 0; trispawn_option_at(first); first++) {
        const char *topic = trispawn_option_at(first)->topic;
        if (next_in(topic, stages, 0) != first)
            continue;
        style->heading(topic);
        for (size_t i = first; trispawn_option_at(i); i = next_in(topic, stages, i + 1))
            list_option(style, trispawn_option_at(i));
    }
}

void cli_list_values(const cli_style *style) {
    char text[512] = "";
    for (size_t i = 0, length = 0; trispawn_palette_at(i) && length < sizeof text; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%s", i ? ", " : "",
                                   trispawn_palette_at(i)->name);
    style->heading("Values");
    style->item("DIST", "V, LO..HI, normal:MEAN,SD[,LO,HI], lognormal:MU,SIGMA, exponential:MEAN "
                        "or power:LO,HI,EXPONENT");
    style->item("EMITTER", "disc:X,Y,R, ring:X,Y,R0,R1, line:X0,Y0,X1,Y1, "
                           "grid:COLUMNS,ROWS,JITTER, image:FILE, alpha:FILE or dark:FILE");
    style->item(
        "SHAPE",
        "triangle, square, polygon:N, star:N,INNER, disc, or box: the square round the disc");
    style->item("COLOR", "'#rrggbb', '#rgb', or a CSS name such as gold");
    style->item("COLORING",
                "a COLOR, palette:PALETTE, ramp:PALETTE, image:FILE or sample:FILE,SIDE; after a "
                "palette, @x, @y, @radius or @age makes the colour follow that");
    style->item("PALETTE", "COLOR,COLOR,... or one of these names:");
    style->item("", text);
    style->item("N%", "a length as a share of the width (x), the height (y) or the shorter side");
    style->heading("Presets");
    for (size_t i = 0; trispawn_any_preset_at(i); i++) {
        const char *comment = trispawn_any_preset_at(i)->text + strlen("# ");
        (void)snprintf(text, sizeof text, "%.*s", (int)strcspn(comment, "\n"), comment);
        style->item(trispawn_any_preset_at(i)->name, text);
    }
}

static void print_heading(const char *title) {
    printf("\n%s:\n", title);
}

static void print_item(const char *term, const char *meaning) {
    enum { INDENT = 23, WIDTH = 80 };
    int column = printf("  %s", term);
    while (*meaning) {
        int length = (int)strcspn(meaning, " ");
        if (term ? column >= INDENT : column + 1 + length > WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s %.*s", CLI_MAX(INDENT - column, 0), "", length, meaning);
        meaning += length + (meaning[length] == ' ');
        term = NULL;
    }
    putchar('\n');
}

static const cli_style PLAIN = {print_heading, print_item};

void cli_print_help(void) {
    printf("trispawn: %s\n\nUsage: trispawn COMMAND [options]\n", cli_summary);
    print_heading("Commands");
    for (size_t i = 0; cli_commands[i]; i++)
        print_item(cli_commands[i]->name, cli_commands[i]->summary);
    print_heading("Examples");
    for (size_t i = 0; cli_commands[i]; i++)
        if (cli_commands[i]->stages)
            printf("  trispawn %s %s\n", cli_commands[i]->name, cli_commands[i]->example);
    print_heading("More");
    print_item("COMMAND --help", "a command's options");
    print_item("--version", "the version");
    print_item("--man-page", "the manual, in roff");
    print_item("--completion", "a completion script for bash");
    printf("\n%s\n", cli_exit_statuses);
}

void cli_print_command_help(const cli_command *command) {
    printf("trispawn %s: %s\n\nUsage: trispawn %s %s\n", command->name, command->summary,
           command->name, command->usage);
    if (!command->stages)
        return;
    printf("Example: trispawn %s %s\n\n%s Defaults are in brackets.\n", command->name,
           command->example, cli_precedence);
    print_heading("Options");
    cli_list_flags(&PLAIN, command->flags);
    cli_list_flags(&PLAIN, cli_scene_flags);
    cli_list_options(&PLAIN, command->stages);
    if (command->stages & TRISPAWN_STAGE_SPAWN)
        cli_list_values(&PLAIN);
}
