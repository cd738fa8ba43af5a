// The demo's command line.
#ifndef DEMO_OPTIONS_HPP
#define DEMO_OPTIONS_HPP

#include <getopt.h>
#include <numeric>
#include <stdexcept>

#include "player.hpp"
#include "window.hpp"

constexpr char USAGE[] =
    "usage: demo [--count N] [--seed N] [--draw classic|cimg|cpu|gpu|classic-cpu|classic-gpu]\n"
    "            [--frames N -o DIR] [--preset NAME] [--recipe FILE] [--OPTION VALUE ...]\n\n"
    "It plays a preset, a recipe or any other options of 'trispawn render' if given them, and\n"
    "reads the recipe again when it is saved.\n"
    "With --frames it needs no display, and writes DIR/000000.png and so on.\n";

struct Options {
    uint64_t count = Swarm::CLASSIC_COUNT, seed = 0, frames = 0;
    Drawing drawing = CLASSIC;
    std::filesystem::path folder;
    Programme programme;
    bool plays = false; // the programme, in place of the spinning triangles
};

inline size_t edit_distance(const std::string &a, const std::string &b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a)
        for (size_t j = 0, diagonal = row[0]++; j < b.size(); j++)
            diagonal = std::exchange(
                row[j + 1], std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter != b[j])}));
    return row.back();
}

// "; did you mean 'NAME'?" if one of the names is near the word, or else `otherwise`.
inline std::string suggestion(const std::string &word, const std::vector<std::string> &names,
                              std::string otherwise) {
    size_t least = word.size() / 2 + 1;
    for (const std::string &name : names)
        if (const size_t distance = edit_distance(word, name);
            distance < std::min<size_t>(least, 3)) {
            least = distance;
            otherwise = "; did you mean '" + name + "'?";
        }
    return otherwise;
}

inline uint64_t read_number(const std::string &flag, const char *text, uint64_t least,
                            uint64_t most) {
    trispawn::Context context(TRISPAWN_DEVICE_CPU);
    uint64_t value = 0;
    if (trispawn_parse_integer(context.get(), text, &value) != TRISPAWN_OK || value < least ||
        value > most)
        throw std::invalid_argument(flag + " is '" + text + "', but must be a whole number from " +
                                    std::to_string(least) + " to " + std::to_string(most));
    return value;
}

inline Drawing read_drawing(const std::string &text) {
    std::vector<std::string> names;
    for (int drawing = 0; drawing < DRAWING_COUNT; drawing++)
        if (names.emplace_back(DRAWINGS[drawing].option) == text)
            return Drawing(drawing);
    throw std::invalid_argument(
        "--draw is '" + text + "'" +
        suggestion(text, names,
                   ", but must be classic, cimg, cpu or gpu, or else classic-cpu or classic-gpu"));
}

// The demo's own flags, then a recipe's options, for which getopt_long returns 0.
inline std::vector<option> all_flags() {
    std::vector<option> flags = {
        {"count", required_argument, nullptr, 'c'},  {"seed", required_argument, nullptr, 's'},
        {"draw", required_argument, nullptr, 'd'},   {"frames", required_argument, nullptr, 'f'},
        {"output", required_argument, nullptr, 'o'}, {"preset", required_argument, nullptr, 'p'},
        {"recipe", required_argument, nullptr, 'r'}, {"help", no_argument, nullptr, 'h'}};
    for (size_t i = 0; const trispawn_option *row = trispawn_option_at(i); i++) {
        const bool is_switch = std::strcmp(row->syntax, "yes|no") == 0;
        if (row->stages)
            flags.push_back(
                {row->name, is_switch ? optional_argument : required_argument, nullptr, 0});
    }
    flags.push_back({});
    return flags;
}

inline std::invalid_argument unknown_flag(const std::string &word,
                                          const std::vector<option> &flags) {
    std::vector<std::string> names;
    for (const option &flag : flags)
        if (flag.name)
            names.push_back(std::string("--") + flag.name);
    return std::invalid_argument("there is no option '" + word + "'" +
                                 suggestion(word.substr(0, word.find('=')), names, "; see --help"));
}

inline void take_flag(Options &options, int flag, const char *name, const char *value) {
    switch (flag) {
    case 'c':
        options.count = read_number("--count", value, 1, Swarm::MAX_COUNT);
        options.programme.options.emplace_back(name, value);
        break;
    case 's':
        options.seed = read_number("--seed", value, 0, UINT64_MAX);
        options.programme.options.emplace_back(name, value);
        break;
    case 'd':
        options.drawing = read_drawing(value);
        break;
    case 'f':
        options.frames = read_number("--frames", value, 1, 1000000);
        break;
    case 'o':
        options.folder = value;
        break;
    case 'p':
    case 'r':
        (flag == 'p' ? options.programme.preset : options.programme.file) = value;
        options.plays = true;
        break;
    case 'h':
        std::printf("%s\n%s\n\nWith a preset or a recipe:\n%s\n", USAGE, KEYS, PLAYER_KEYS);
        std::exit(0);
    default:
        options.programme.options.emplace_back(name, value ? value : "yes");
        options.plays = true;
    }
}

inline Options read_options(int argc, char **argv) {
    const std::vector<option> flags = all_flags();
    Options options;
    for (int flag, index = 0, word = 1;
         (flag = getopt_long(argc, argv, "+:o:h", flags.data(), &index)) != -1; word = optind) {
        if (flag == '?')
            throw unknown_flag(argv[word], flags);
        if (flag == ':')
            throw std::invalid_argument(std::string(argv[word]) + " needs a value");
        take_flag(options, flag, flags[index].name, optarg);
    }
    if (optind < argc)
        throw std::invalid_argument(std::string("'") + argv[optind] + "' is not an option");
    if ((options.frames == 0) != options.folder.empty())
        throw std::invalid_argument("--frames and -o go together");
    if (options.plays && options.drawing == CIMG)
        throw std::invalid_argument("CImg cannot draw a preset or a recipe: use --draw cpu or gpu");
    return options;
}

#endif
