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
};

}  // namespace gsplay
