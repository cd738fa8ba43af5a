// The demo's player: a window on any preset or recipe, at any time.
#ifndef DEMO_PLAYER_HPP
#define DEMO_PLAYER_HPP

#include <sys/stat.h>
#include <tuple>

#include "screen.hpp"

constexpr char PLAYER_KEYS[] = "Space:  pause\n"
                               "Left, Right:  a frame back or on\n"
                               "Down, Up:  ten frames\n"
                               "Home:  the start\n"
                               "H:  this help\n"
                               "Q, Esc:  quit\n"
                               "Dragging the pointer sideways scrubs the time.";

// A preset, then a file, then options. Any may be empty.
struct Programme {
    std::string preset, file;
    std::vector<std::pair<std::string, std::string>> options;

    bool given() const {
        return !preset.empty() || !file.empty();
    }

    trispawn::Recipe read() const {
        trispawn::Recipe recipe;
        if (!preset.empty())
            recipe.preset(preset.c_str());
        if (!file.empty())
            recipe.load(file.c_str());
        for (const auto &[name, value] : options)
            recipe.set(name.c_str(), value.c_str());
        return recipe;
    }
};

class Player {
  public:
    // Throws if the first frame cannot be drawn. Later errors are shown in the window.
    Player(const Programme &programme, trispawn::Context &context)
        : programme_(programme), context_(context), stamp_(stamp()), recipe_(programme.read()) {
        context_.render(picture_, recipe_);
        display_.assign(picture_.width(), picture_.height(), "trispawn", 0);
    }

    void run() {
        while (!display_.is_closed()) {
            try {
                draw();
            } catch (const cimg_library::CImgException &error) {
                if (error_ != error.what())
                    std::fprintf(stderr, "%s\n", error.what());
                error_ = error.what();
            }
            show();
            display_.wait(FRAME_MS);
            time_ += paused_ ? 0 : 1;
            scrub();
            for (const unsigned key : take_keys(display_))
                press(key);
        }
    }

  private:
    static constexpr unsigned FRAME_MS = 33;
    static constexpr double FRAMES_A_PIXEL = 0.25;
    using Stamp = std::tuple<ino_t, off_t, time_t, long>;

    // An editor may write the file in place, or put another where it was.
    Stamp stamp() const {
        struct stat about {};
        (void)stat(programme_.file.c_str(), &about);
        return {about.st_ino, about.st_size, about.st_mtim.tv_sec, about.st_mtim.tv_nsec};
    }

    // A saved recipe takes over only once it has drawn a frame.
    void draw() {
        if (const Stamp now = stamp(); now != stamp_) {
            stamp_ = now;
            trispawn::Recipe saved = programme_.read();
            trispawn::Image picture;
            context_.render(picture, saved, time_);
            if (!picture.is_sameXY(picture_))
                display_.resize(picture, false);
            recipe_ = std::move(saved);
            error_.clear();
        }
        context_.render(picture_, recipe_, time_);
    }

    void step(double frames) {
        paused_ = true;
        time_ += frames;
    }

    void scrub() {
        const int x = display_.button() ? display_.mouse_x() : -1;
        if (x >= 0 && grip_ >= 0)
            step((x - grip_) * FRAMES_A_PIXEL);
        grip_ = x;
    }

    void press(unsigned key) {
        namespace cimg = cimg_library::cimg;
        if (key == cimg::keyARROWLEFT || key == cimg::keyARROWRIGHT)
            step(key == cimg::keyARROWLEFT ? -1 : 1);
        else if (key == cimg::keyARROWDOWN || key == cimg::keyARROWUP)
            step(key == cimg::keyARROWDOWN ? -10 : 10);
        else if (key == cimg::keyHOME)
            step(-time_);
        else if (key == cimg::keySPACE)
            paused_ = !paused_;
        else if (key == cimg::keyH)
            help_ = !help_;
        else if (key == cimg::keyQ || key == cimg::keyESC)
            display_.close();
    }

    // The picture over black, since a window has no transparency.
    trispawn::Image opaque_picture() const {
        if (picture_.spectrum() == 3)
            return picture_;
        return trispawn::Image(picture_.width(), picture_.height(), 1, 3, 0)
            .draw_image(picture_.get_shared_channels(0, 2), picture_.get_shared_channel(3), 1, 255);
    }

    std::string folded(const std::string &text) const {
        const size_t columns = std::max(picture_.width() / 7, 10);
        std::string lines;
        for (size_t at = 0; at < text.size(); at += columns)
            lines += (at ? "\n" : "") + text.substr(at, columns);
        return lines;
    }

    void show() {
        char time[48];
        std::snprintf(time, sizeof time, " | time %.12g | ", time_);
        const std::string state = (programme_.file.empty() ? programme_.preset : programme_.file) +
                                  time + (paused_ ? "paused" : "playing");
        trispawn::Image screen = opaque_picture();
        write_on(screen, 0, state + " | H for help");
        if (help_ || !error_.empty())
            write_on(screen, 3 * TEXT_HEIGHT, help_ ? PLAYER_KEYS : folded(error_));
        if (display_.is_resized())
            display_.resize(false);
        display_.display(screen);
        if (const std::string title = state + (error_.empty() ? "" : " | error"); title != title_)
            display_.set_title("%s", (title_ = title).c_str());
    }

    const Programme &programme_;
    trispawn::Context &context_;
    Stamp stamp_;
    trispawn::Recipe recipe_;
    trispawn::Image picture_;
    cimg_library::CImgDisplay display_;
    std::string title_, error_;
    double time_ = 0;
    int grip_ = -1; // where the pointer was, while a button is down
    bool paused_ = false, help_ = false;
};

#endif
