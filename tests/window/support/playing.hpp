#pragma once

#include <gtest/gtest.h>

#include "tests/support/drawing.hpp"
#include "tests/window/support/desk.hpp"

namespace gsplay::test {

inline constexpr Rgb navy{0, 0, 51};
inline constexpr Rgb orange{255, 102, 0};
inline constexpr Rgb lime{0, 255, 0};

/// Two orange squares on navy, 160 by 120. One covers x 20..60, y 15..45. The other covers x 100..140,
/// y 75..105, and lies in the near half of clip space, so Vulkan loses it without `depth-range`.
Files squares();
/// Its fragment shader, with another body for `main`, which is on line 7.
std::string squares_fragment(const std::string& body);

/// Where a colour is in a picture.
struct Patch {
    int count = 0;
    glm::ivec2 from{};
    glm::ivec2 to{};  ///< One past the last pixel.

    [[nodiscard]] glm::ivec2 centre() const { return (from + to) / 2; }
    bool operator==(const Patch&) const = default;
};
Patch patch_of(const Image& image, Rgb color);

/// A test that runs `gsplay run --validate` in a folder and on a desk of its own.
class Playing : public testing::Test {
protected:
    void TearDown() override;

    void write(const Files& files) const;
    /// Returns when the window has the keyboard and has tried its scene.
    void start(const std::vector<std::string>& arguments, Launch launch = {});
    /// Presses Esc, and expects a clean end with no validation message.
    void close();

    void press(const std::vector<std::string>& keys) const;
    void type(const std::string& text) const;
    void point_at(glm::ivec2 point) const;
    void click(glm::ivec2 point, int button = 1) const;
    void drag(glm::ivec2 from, glm::ivec2 to, int button = 1) const;

    [[nodiscard]] Image pixels() const { return desk.pixels(window); }
    /// Each waits until the window is so.
    [[nodiscard]] testing::AssertionResult shows(Rgb color, int count) const;
    [[nodiscard]] testing::AssertionResult shows(Rgb color, const Patch& patch) const;
    [[nodiscard]] testing::AssertionResult shows_some(Rgb color) const;
    [[nodiscard]] testing::AssertionResult shows_at(glm::ivec2 point, Rgb color) const;
    [[nodiscard]] testing::AssertionResult is_titled(const std::string& part) const;
    /// To either stream.
    [[nodiscard]] testing::AssertionResult prints(const std::string& part, int times = 1) const;
    /// Waits until gsplay's threads have slept through a whole spell.
    [[nodiscard]] testing::AssertionResult falls_idle() const;
    /// Their process ids, the one that tries each save first.
    [[nodiscard]] std::vector<int> workers() const;
    /// Hundredths of a second.
    [[nodiscard]] long processor_ticks() const;

    bool validate = true;
    Desk desk;
    Scratch folder;
    std::optional<Process> gsplay;
    Desk::Window window = 0;
};

}  // namespace gsplay::test
