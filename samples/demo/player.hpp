// The demo's player: a window on any preset or recipe, at any time.
#ifndef DEMO_PLAYER_HPP
#define DEMO_PLAYER_HPP

#include <sys/stat.h>
#include <tuple>

#include "programme.hpp"
#include "screen.hpp"

constexpr char PLAYER_KEYS[] = "Space:  pause\n"
                               "Left, Right:  a frame back or on\n"
                               "Down, Up:  ten frames\n"
                               "Home:  the start\n"
                               "R:  a new seed\n"
                               "S:  save a PNG\n"
                               "H:  this help\n"
                               "Q, Esc:  quit\n"
                               "Dragging the pointer sideways scrubs the time.";

class Player {
  public:
    // Throws if the first frame cannot be drawn. Later errors are shown in the window.
    Player(const Programme &programme, trispawn::Context &context)
        : programme_(programme), context_(context), stamp_(stamp()), effect_(context, programme) {
        draw_to_fit_the_screen(effect_, picture_);
        display_.assign(picture_.width(), picture_.height(), "trispawn", 0);
    }

    void run() {
        while (!display_.is_closed()) {
            if (display_.is_resized())
                display_.resize(false);
            try {
                draw();
            } catch (const cimg_library::CImgException &error) {
                if (error_ != error.what())
                    std::fprintf(stderr, "%s\n", error.what());
                error_ = error.what();
            }
            show();
            display_.wait(FRAME_MS);
            if (!paused_)
                advance();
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

    void draw_to_fit_the_screen(Effect &effect, trispawn::Image &picture) const {
        effect.draw(picture, time_,
                    std::min(effect.width, cimg_library::CImgDisplay::screen_width()),
                    std::min(effect.height, cimg_library::CImgDisplay::screen_height()));
    }

    // A saved recipe takes over only once it has drawn a frame. The window and the seed stay as the
    // viewer left them, unless the recipe changes its own.
    void reload() {
        Effect saved(context_, programme_);
        saved.seed += reseeded_;
        if (saved.seed != effect_.seed)
            saved.seed -= std::exchange(reseeded_, 0);
        trispawn::Image picture;
        draw_to_fit_the_screen(saved, picture);
        if (saved.width != effect_.width || saved.height != effect_.height)
            display_.resize(picture, false);
        effect_ = std::move(saved);
        error_.clear();
    }

    void draw() {
        if (const Stamp now = stamp(); std::exchange(stamp_, now) != now)
            reload();
        effect_.draw(picture_, time_, display_.width(), display_.height());
    }

    // What has ended starts again.
    void advance() {
        if (++time_ >= effect_.duration && effect_.duration > 0)
            time_ = 0;
    }

    void reseed() {
        effect_.seed++;
        reseeded_++;
    }

    void save() try {
        const std::string path = unused_png_name();
        effect_.save(path.c_str(), time_);
        notice_.tell("saved " + path);
    } catch (const cimg_library::CImgException &error) {
        notice_.tell(error.what());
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
        else if (key == cimg::keyR)
            reseed();
        else if (key == cimg::keyS)
            save();
        else if (key == cimg::keyH)
            help_ = !help_;
        else if (key == cimg::keyQ || key == cimg::keyESC)
            display_.close();
    }

    // The picture in the middle of the window, and over black, since a window has no transparency.
    trispawn::Image letterboxed() const {
        trispawn::Image screen(display_.width(), display_.height(), 1, 3, 0);
        const int x = (screen.width() - picture_.width()) / 2,
                  y = (screen.height() - picture_.height()) / 2;
        if (picture_.spectrum() == 3)
            screen.draw_image(x, y, picture_);
        else
            screen.draw_image(x, y, picture_.get_shared_channels(0, 2),
                              picture_.get_shared_channel(3), 1, 255);
        return screen;
    }

    std::string folded(const std::string &text) const {
        const size_t columns = std::max(display_.width() / 7, 10);
        std::string lines;
        for (size_t at = 0; at < text.size(); at += columns)
            lines += (at ? "\n" : "") + text.substr(at, columns);
        return lines;
    }

    void show() {
        char time[48];
        std::snprintf(time, sizeof time, " | time %.12g | ", time_);
        const std::string state = programme_.name() + " | seed " + std::to_string(effect_.seed) +
                                  time + (paused_ ? "paused" : "playing");
        trispawn::Image screen = letterboxed();
        write_on(screen, 0, state + " | H for help");
        if (help_ || !error_.empty())
            write_on(screen, 3 * TEXT_HEIGHT, help_ ? PLAYER_KEYS : folded(error_));
        notice_.show(screen);
        display_.display(screen);
        if (const std::string title = state + (error_.empty() ? "" : " | error"); title != title_)
            display_.set_title("%s", (title_ = title).c_str());
    }

    const Programme &programme_;
    trispawn::Context &context_;
    Stamp stamp_;
    Effect effect_;
    trispawn::Image picture_;
    cimg_library::CImgDisplay display_;
    std::string title_, error_;
    Notice notice_;
    double time_ = 0;
    uint64_t reseeded_ = 0; // how far R has moved the seed from the recipe's
    int grip_ = -1;         // where the pointer was, while a button is down
    bool paused_ = false, help_ = false;
};

#endif
