// What the demo's two windows share: reading keys, writing over a picture, and naming a saved one.
#ifndef DEMO_SCREEN_HPP
#define DEMO_SCREEN_HPP

#include <chrono>
#include <filesystem>
#include <string>
#include <trispawn_cimg.hpp>
#include <vector>

constexpr unsigned TEXT_HEIGHT = 13;

// CImg keeps the presses since the last look, newest first, so a slow frame loses none.
inline std::vector<unsigned> take_keys(cimg_library::CImgDisplay &display) {
    constexpr unsigned KEY_HISTORY = 128;
    std::vector<unsigned> keys;
    for (unsigned age = KEY_HISTORY; age-- > 0;)
        if (const unsigned key = display.key(age))
            keys.push_back(key);
    if (!keys.empty())
        display.set_key();
    return keys;
}

// Writes on a dark panel, which keeps the text readable over any picture.
inline void write_on(trispawn::Image &screen, int top, const std::string &text) {
    static const unsigned char white[] = {255, 255, 255}, black[] = {0, 0, 0};
    trispawn::Image size;
    size.draw_text(0, 0, "%s", white, black, 1, TEXT_HEIGHT, text.c_str());
    screen.draw_rectangle(0, top, size.width() + 8, top + size.height() + 7, black, 0.75f);
    screen.draw_text(4, top + 4, "%s", white, 0, 1, TEXT_HEIGHT, text.c_str());
}

// A line at the foot of the window for a few seconds, and on stderr.
class Notice {
  public:
    void tell(const std::string &text) {
        std::fprintf(stderr, "%s\n", text.c_str());
        text_ = text;
        end_ = std::chrono::steady_clock::now() + std::chrono::seconds(4);
    }

    void show(trispawn::Image &screen) const {
        if (std::chrono::steady_clock::now() < end_)
            write_on(screen, screen.height() - int(TEXT_HEIGHT) - 8, text_);
    }

  private:
    std::string text_;
    std::chrono::steady_clock::time_point end_;
};

inline std::string unused_png_name() {
    std::string path;
    for (int number = 1; path.empty() || std::filesystem::exists(path); number++)
        path = "trispawn-" + std::to_string(number) + ".png";
    return path;
}

#endif
