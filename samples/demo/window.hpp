// The demo's window: its keys, its pointer and the text over the picture.
#ifndef DEMO_WINDOW_HPP
#define DEMO_WINDOW_HPP

#include <chrono>
#include <string>

#include "painter.hpp"
#include "screen.hpp"

constexpr char KEYS[] = "R:  a new seed\n"
                        "Up, Down:  ten times as many, or as few\n"
                        "1:  draw with CImg, in the classic look\n"
                        "2, 3, 4:  plain fills with CImg, trispawn's CPU or its GPU\n"
                        "5, 6:  the classic look with trispawn's CPU or its GPU\n"
                        "Space:  pause\n"
                        "S:  save a PNG\n"
                        "H:  this help\n"
                        "Q, Esc:  quit\n"
                        "The pointer pushes, and pulls while a button is down.";

class DemoWindow {
  public:
    DemoWindow(Swarm &swarm, Painter &painter, int width, int height)
        : swarm_(swarm), painter_(painter), display_(width, height, "trispawn", 0) {}

    void run() {
        while (!display_.is_closed()) {
            const Clock::time_point start = Clock::now();
            painter_.paint(swarm_);
            show(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
            display_.wait(FRAME_MS);
            if (!paused_)
                move();
            read_keys();
            if (display_.is_resized()) {
                display_.resize(false);
                swarm_.resize(display_.width(), display_.height());
            }
        }
    }

  private:
    using Clock = std::chrono::steady_clock;
    static constexpr unsigned FRAME_MS = 20;
    static constexpr float PUSH = 0.03f;

    void move() {
        swarm_.advance();
        const int x = display_.mouse_x(), y = display_.mouse_y();
        if (x >= 0 && y >= 0)
            swarm_.push(x, y, display_.button() ? -PUSH : PUSH);
    }

    void read_keys() {
        for (const unsigned key : take_keys(display_)) {
            try {
                press(key);
            } catch (const cimg_library::CImgException &error) {
                notice_.tell(error.what());
            }
        }
    }

    void press(unsigned key) {
        namespace cimg = cimg_library::cimg;
        if (key == cimg::keyR)
            swarm_.spawn(swarm_.count(), swarm_.seed() + 1);
        else if (key == cimg::keyARROWUP)
            swarm_.spawn(std::min(swarm_.count() * 10, Swarm::MAX_COUNT), swarm_.seed());
        else if (key == cimg::keyARROWDOWN)
            swarm_.spawn(std::max<size_t>(swarm_.count() / 10, 1), swarm_.seed());
        else if (key >= cimg::key1 && key <= cimg::key6)
            painter_.choose(Drawing(key - cimg::key1));
        else if (key == cimg::keySPACE)
            paused_ = !paused_;
        else if (key == cimg::keyS)
            save();
        else if (key == cimg::keyH)
            help_ = !help_;
        else if (key == cimg::keyQ || key == cimg::keyESC)
            display_.close();
    }

    void save() {
        const std::string path = unused_png_name();
        painter_.save(path.c_str());
        notice_.tell("saved " + path);
    }

    void show(double draw_ms) {
        const std::string state = std::string(DRAWINGS[painter_.drawing()].label) + " | " +
                                  std::to_string(swarm_.count()) + " triangles | seed " +
                                  std::to_string(swarm_.seed()) + (paused_ ? " | paused" : "");
        char speed[96];
        std::snprintf(speed, sizeof speed, "%.1f frames/s | drawn in %.2f ms | H for help",
                      display_.frames_per_second(), draw_ms);

        screen_ = painter_.image();
        write_on(screen_, 0, state + "\n" + speed);
        if (help_)
            write_on(screen_, 3 * TEXT_HEIGHT, KEYS);
        notice_.show(screen_);
        display_.display(screen_);
        if (state != title_)
            display_.set_title("%s", (title_ = state).c_str());
    }

    Swarm &swarm_;
    Painter &painter_;
    cimg_library::CImgDisplay display_;
    trispawn::Image screen_;
    std::string title_;
    Notice notice_;
    bool paused_ = false, help_ = false;
};

#endif
