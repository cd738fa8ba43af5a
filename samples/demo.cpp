// Spinning triangles in a CImg window, spawned by trispawn and drawn by either library; or any
// preset or recipe, played.
#include "demo/options.hpp"

namespace {

constexpr int WIDTH = 640, HEIGHT = 480;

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
    if (options.plays)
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
