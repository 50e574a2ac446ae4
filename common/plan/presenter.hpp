#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/image/image.hpp"

namespace gsplay {

enum class PresentMode { immediate, mailbox, fifo, fifo_relaxed };

inline constexpr std::array<std::string_view, 4> present_mode_names{"immediate", "mailbox", "fifo",
                                                                    "fifo-relaxed"};

constexpr std::string_view name_of(PresentMode mode) {
    return present_mode_names.at(static_cast<std::size_t>(mode));
}

/// What the user asked for. A mode that is offered wins over `vsync`.
struct Pacing {
    std::optional<PresentMode> mode{};
    std::optional<bool> vsync{};
    // Only Vulkan leaves these to the program.
    std::optional<std::uint32_t> images{};  ///< The least number that the swapchain is asked for.
    std::optional<int> frames_in_flight{};
    bool timed = false;      ///< `take_times` has something to give, and the loads count.
    double cpu_load = 0;     ///< Seconds added to the recording of each frame.
    double device_load = 0;  ///< Seconds added to its work on the device.

    bool operator==(const Pacing&) const = default;
};

/// The steps of a presented frame. The CPU takes all but the last, in this order.
enum class PresentStep { fence, acquire, record, submit, present, device };

/// When each step of a frame began and ended, in seconds of the CPU's steady clock.
struct PresentTimes {
    struct Span {
        double from = 0;
        double to = 0;
    };
    std::uint64_t number = 0;
    std::size_t frame_in_flight = 0;
    std::size_t image = 0;
    std::array<Span, 6> steps{};  ///< A device with no clock leaves its own at zero.

    Span& operator[](PresentStep step) { return steps.at(static_cast<std::size_t>(step)); }
    const Span& operator[](PresentStep step) const { return steps.at(static_cast<std::size_t>(step)); }
};

/// The caller's number for a picture that a presenter holds.
using PictureId = std::uint32_t;

/// All that a window shows: textured triangles, in framebuffer pixels from the top left. Texture coordinates
/// start at a picture's top left, however its rows are stored.
struct Canvas {
    struct Vertex {
        glm::vec2 position{};
        glm::vec2 uv{};
        std::uint32_t color = 0xffffffff;  ///< Red in the lowest byte. It multiplies the picture.
        bool operator==(const Vertex&) const = default;
    };
    struct Batch {
        PictureId picture = 0;
        bool smooth = false;  ///< Linear filtering.
        bool opaque = true;   ///< The picture's alpha is taken as 1.
        glm::ivec2 clip_from{};
        glm::ivec2 clip_to{};
        std::uint32_t first_index = 0;
        std::uint32_t index_count = 0;
        std::int32_t first_vertex = 0;
        bool operator==(const Batch&) const = default;
    };

    glm::ivec2 size{};
    std::array<float, 3> background{};
    std::vector<Vertex> vertices{};
    std::vector<std::uint32_t> indices{};
    std::vector<Batch> batches{};  ///< One whose picture is not held is left out.

    bool operator==(const Canvas&) const = default;
};

struct PresenterStatus {
    std::string format{};
    std::size_t images = 0;
    PresentMode mode = PresentMode::fifo;
    std::vector<PresentMode> offered{};
    // Vulkan only. A driver may make more `images` than it is asked for.
    std::uint32_t images_asked = 0;
    std::uint32_t fewest_images = 0;
    std::uint32_t most_images = 0;  ///< 0 is no limit.
    int frames_in_flight = 0;
};

/// Shows canvases in one window, through one API. One thread uses it at a time.
class Presenter {
public:
    virtual ~Presenter() = default;

    /// Copies RGBA8 pixels, whose rows have no padding.
    virtual void set_picture(PictureId id, const ImageView& pixels) = 0;
    /// Lets go of a picture. A renderer's target must be let go before that renderer loads another plan.
    virtual void forget(PictureId id) = 0;

    /// False where the window changed meanwhile, so that it needs another. `copy`, where given, gets the
    /// pixels that were handed to the window system, as opaque RGBA8.
    virtual bool present(const Canvas& canvas, Image* copy) = 0;

    virtual void set_pacing(const Pacing& pacing) = 0;
    [[nodiscard]] virtual PresenterStatus status() const = 0;
    /// Of the frames that have ended since the last call. OpenGL hides these steps.
    virtual std::vector<PresentTimes> take_times() { return {}; }
};

}  // namespace gsplay
