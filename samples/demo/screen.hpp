// What the demo's two windows share: reading keys, and writing over a picture.
#ifndef DEMO_SCREEN_HPP
#define DEMO_SCREEN_HPP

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

#endif
