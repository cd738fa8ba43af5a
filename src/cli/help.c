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
    for (; flags && *flags; flags++)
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

/* The command's first option from `from` on that has the topic, or the table's end. */
static size_t next_in(const char *topic, const cli_command *command, size_t from) {
    for (const trispawn_option *option; (option = trispawn_option_at(from)); from++)
        if (option->stages & command->stages && cli_takes(command, option->name) &&
            strcmp(option->topic, topic) == 0)
            break;
    return from;
}

static void list_topic(const cli_style *style, const char *topic, const cli_command *command) {
    style->heading(topic);
    for (size_t i = next_in(topic, command, 0); trispawn_option_at(i);
         i = next_in(topic, command, i + 1))
        list_option(style, trispawn_option_at(i));
}

void cli_list_options(const cli_style *style, const cli_command *command) {
    const char *first_topic = command->first_topic;
    for (const cli_flag *const *flag = cli_scene_flags; *flag; flag++)
        if (cli_takes(command, (*flag)->name))
            list_flag(style, *flag);
    if (first_topic)
        list_topic(style, first_topic, command);
    for (size_t i = 0; trispawn_option_at(i); i++) {
        const char *topic = trispawn_option_at(i)->topic;
        if (next_in(topic, command, 0) == i && (!first_topic || strcmp(topic, first_topic) != 0))
            list_topic(style, topic, command);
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
    style->item("N%", "a length as a share of the width (x), the height (y) or the shorter side; "
                      "N%h is of the height");
    style->heading("Presets");
    for (size_t i = 0; trispawn_preset_at(i); i++) {
        const char *comment = trispawn_preset_at(i)->text + strlen("# ");
        (void)snprintf(text, sizeof text, "%.*s", (int)strcspn(comment, "\n"), comment);
        style->item(trispawn_preset_at(i)->name, text);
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
        column += printf("%*s %.*s", TS_MAX(INDENT - column, 0), "", length, meaning);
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
    bool has_presets = cli_takes(command, "preset");
    printf("Example: trispawn %s %s\n\n%s%sDefaults are in brackets.\n", command->name,
           command->example, has_presets ? cli_precedence : "", has_presets ? " " : "");
    print_heading("Options");
    cli_list_flags(&PLAIN, command->flags);
    cli_list_options(&PLAIN, command);
    if (command->rare_flags)
        print_heading(command->file_is_picture ? "Animations and folders" : "Folders");
    cli_list_flags(&PLAIN, command->rare_flags);
    if (has_presets)
        cli_list_values(&PLAIN);
}
