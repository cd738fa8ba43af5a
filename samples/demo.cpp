// Spinning triangles in a CImg window, spawned by trispawn and drawn by either library; or any
// preset or recipe, played.
#include <getopt.h>
#include <stdexcept>

#include "demo/player.hpp"
#include "demo/window.hpp"

namespace {

constexpr int WIDTH = 640, HEIGHT = 480;
constexpr uint64_t MAX_FRAMES = 1000000;

constexpr char USAGE[] =
    "usage: demo [--count N] [--seed N] [--draw classic|cimg|cpu|gpu|classic-cpu|classic-gpu]\n"
    "            [--frames N -o DIR] [--preset NAME] [--recipe FILE]\n\n"
    "It plays a preset or a recipe if given one, and reads the recipe again when it is saved.\n"
    "With --frames it needs no display, and writes DIR/000000.png and so on.\n";

struct Options {
    uint64_t count = Swarm::CLASSIC_COUNT, seed = 0, frames = 0;
    Drawing drawing = CLASSIC;
    std::filesystem::path folder;
    Programme programme;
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
    throw std::invalid_argument("--draw is '" + text +
                                "', but must be classic, cimg, cpu or gpu, "
                                "or else classic-cpu or classic-gpu");
}

Options read_options(int argc, char **argv) {
    const option flags[] = {{"count", required_argument, nullptr, 'c'},
                            {"seed", required_argument, nullptr, 's'},
                            {"draw", required_argument, nullptr, 'd'},
                            {"frames", required_argument, nullptr, 'f'},
                            {"output", required_argument, nullptr, 'o'},
                            {"preset", required_argument, nullptr, 'p'},
                            {"recipe", required_argument, nullptr, 'r'},
                            {"help", no_argument, nullptr, 'h'},
                            {}};
    Options options;
    for (int flag; (flag = getopt_long(argc, argv, "o:h", flags, nullptr)) != -1;) {
        switch (flag) {
        case 'c':
            options.count = read_number("--count", optarg, 1, Swarm::MAX_COUNT);
            options.programme.options.emplace_back("count", optarg);
            break;
        case 's':
            options.seed = read_number("--seed", optarg, 0, UINT64_MAX);
            options.programme.options.emplace_back("seed", optarg);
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
        case 'p':
            options.programme.preset = optarg;
            break;
        case 'r':
            options.programme.file = optarg;
            break;
        case 'h':
            std::printf("%s\n%s\n\nWith a preset or a recipe:\n%s\n", USAGE, KEYS, PLAYER_KEYS);
            std::exit(0);
        default:
            std::exit(2); // getopt has named the flag
        }
    }
    if (optind < argc)
        throw std::invalid_argument(std::string("'") + argv[optind] + "' is not an option");
    if ((options.frames == 0) != options.folder.empty())
        throw std::invalid_argument("--frames and -o go together");
    if (options.programme.given() && options.drawing == CIMG)
        throw std::invalid_argument("CImg cannot draw a preset or a recipe: use --draw cpu or gpu");
    return options;
}

// `write` is given each frame's number and path.
template <class Write> void write_frames(const Options &options, Write write) {
    std::filesystem::create_directories(options.folder);
    for (unsigned frame = 0; frame < options.frames; frame++) {
        char name[16];
        std::snprintf(name, sizeof name, "%06u.png", frame);
        write(frame, (options.folder / name).c_str());
    }
}

void spin(const Options &options) {
    Swarm swarm(WIDTH, HEIGHT, options.count, options.seed);
    Painter painter;
    painter.choose(options.drawing);
    if (options.frames == 0)
        return DemoWindow(swarm, painter, WIDTH, HEIGHT).run();
    write_frames(options, [&](unsigned, const char *path) {
        painter.paint(swarm);
        painter.save(path);
        swarm.advance();
    });
}

void play(const Options &options) {
    trispawn::Context context(device_of(options.drawing));
    if (options.frames == 0)
        return Player(options.programme, context).run();
    const trispawn::Recipe recipe = options.programme.read();
    trispawn::Image image;
    write_frames(options, [&](unsigned frame, const char *path) {
        context.save(context.render(image, recipe, frame), path);
    });
}

int complain(const char *message, int status) {
    std::fprintf(stderr, "demo: %s\n", message);
    return status;
}

} // namespace

int main(int argc, char **argv) try {
    cimg_library::cimg::exception_mode(0);
    const Options options = read_options(argc, argv);
    if (options.programme.given())
        play(options);
    else
        spin(options);
    return 0;
} catch (const cimg_library::CImgDisplayException &) {
    return complain("there is no display to open a window on; --frames N -o DIR needs none", 1);
} catch (const cimg_library::CImgArgumentException &error) {
    return complain(error.what(), 2);
} catch (const std::invalid_argument &error) {
    return complain(error.what(), 2);
} catch (const std::exception &error) {
    return complain(error.what(), 1);
}
