// Spinning triangles in a CImg window, spawned by trispawn and drawn by either library.
#include <getopt.h>
#include <stdexcept>

#include "demo/window.hpp"

namespace {

constexpr int WIDTH = 640, HEIGHT = 480;
constexpr uint64_t MAX_FRAMES = 1000000;

constexpr char USAGE[] =
    "usage: demo [--count N] [--seed N] [--draw classic|cimg|cpu|gpu] [--frames N -o DIR]\n\n"
    "With --frames it needs no display, and writes DIR/000000.png and so on.\n";

struct Options {
    uint64_t count = Swarm::CLASSIC_COUNT, seed = 0, frames = 0;
    Drawing drawing = CLASSIC;
    std::filesystem::path folder;
};

uint64_t read_number(const std::string &flag, const char *text, uint64_t least, uint64_t most) {
    trispawn::Context context(TRISPAWN_DEVICE_CPU);
    uint64_t value;
    if (trispawn_parse_integer(context.get(), text, &value) != TRISPAWN_OK || value < least ||
        value > most)
        throw std::invalid_argument(flag + " is '" + text + "', but must be a whole number from " +
                                    std::to_string(least) + " to " + std::to_string(most));
    return value;
}

Drawing read_drawing(const std::string &text) {
    for (int drawing = 0; drawing < DRAWING_COUNT; drawing++)
        if (text == DRAWINGS[drawing].option)
            return Drawing(drawing);
    throw std::invalid_argument("--draw is '" + text + "', but must be classic, cimg, cpu or gpu");
}

Options read_options(int argc, char **argv) {
    const option flags[] = {{"count", required_argument, nullptr, 'c'},
                            {"seed", required_argument, nullptr, 's'},
                            {"draw", required_argument, nullptr, 'd'},
                            {"frames", required_argument, nullptr, 'f'},
                            {"output", required_argument, nullptr, 'o'},
                            {"help", no_argument, nullptr, 'h'},
                            {}};
    Options options;
    for (int flag; (flag = getopt_long(argc, argv, "o:h", flags, nullptr)) != -1;) {
        switch (flag) {
        case 'c':
            options.count = read_number("--count", optarg, 1, Swarm::MAX_COUNT);
            break;
        case 's':
            options.seed = read_number("--seed", optarg, 0, UINT64_MAX);
            break;
        case 'd':
            options.drawing = read_drawing(optarg);
            break;
        case 'f':
            options.frames = read_number("--frames", optarg, 1, MAX_FRAMES);
            break;
        case 'o':
            options.folder = optarg;
            break;
        case 'h':
            std::printf("%s\n%s\n", USAGE, KEYS);
            std::exit(0);
        default:
            std::exit(2); // getopt has named the flag
        }
    }
    if (optind < argc)
        throw std::invalid_argument(std::string("'") + argv[optind] + "' is not an option");
    if ((options.frames == 0) != options.folder.empty())
        throw std::invalid_argument("--frames and -o go together");
    return options;
}

void write_frames(Swarm &swarm, Painter &painter, const Options &options) {
    std::filesystem::create_directories(options.folder);
    for (unsigned frame = 0; frame < options.frames; frame++) {
        char name[16];
        std::snprintf(name, sizeof name, "%06u.png", frame);
        painter.paint(swarm);
        painter.save((options.folder / name).c_str());
        swarm.advance();
    }
}

int complain(const char *message, int status) {
    std::fprintf(stderr, "demo: %s\n", message);
    return status;
}

} // namespace

int main(int argc, char **argv) try {
    cimg_library::cimg::exception_mode(0);
    const Options options = read_options(argc, argv);
    Swarm swarm(WIDTH, HEIGHT, options.count, options.seed);
    Painter painter;
    painter.choose(options.drawing);
    if (options.frames > 0)
        write_frames(swarm, painter, options);
    else
        DemoWindow(swarm, painter, WIDTH, HEIGHT).run();
    return 0;
} catch (const cimg_library::CImgDisplayException &) {
    return complain("there is no display to open a window on; --frames N -o DIR needs none", 1);
} catch (const std::invalid_argument &error) {
    return complain(error.what(), 2);
} catch (const std::exception &error) {
    return complain(error.what(), 1);
}
