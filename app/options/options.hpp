#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/plan/conventions.hpp"
#include "common/plan/renderer.hpp"
#include "common/scene/scene.hpp"

namespace gsplay {

enum class Exit { yes = 0, no = 1, no_answer = 2 };

/// Those of `trace` that no other command has.
struct TraceOptions {
    std::optional<std::uint32_t> vertex{};
    std::optional<std::uint32_t> instance{};
    std::optional<std::uint32_t> invocation{};
    std::optional<glm::ivec2> pixel{};
    std::optional<std::uint32_t> layer{};
    std::optional<std::size_t> hit{};   ///< Counted from 1,
    std::optional<std::size_t> part{};  ///< as is this.
    bool original = false;
};

/// The command line, parsed. Each command reads the members that it offers as options.
struct Options {
    std::vector<std::string> arguments{};  ///< The SCENEs, or the two files of `diff`, or the DIR of `new`.
    SceneOptions scene{};
    DeviceOptions device{};
    std::optional<Api> api{};   ///< None stands for both.
    Conventions conventions{};  ///< All but those of `--without`.
    std::optional<double> time{};
    int frame = 0;
    std::filesystem::path out{};
    bool json = false;
    bool strict = false;
    bool no_checks = false;
    bool alpha = false;
    bool force = false;  ///< `new` and `export` may overwrite.

    // The window, and `--present`.
    bool present = false;
    std::string present_mode{};  ///< "immediate", "mailbox", "fifo" or "fifo-relaxed".
    std::optional<bool> vsync{};
    std::optional<int> exit_after{};
    std::optional<glm::ivec2> window_size{};
    std::optional<float> ui_scale{};

    // `compare` and `diff`.
    std::optional<double> max_delta{};
    std::optional<std::size_t> max_pixels{};
    std::optional<int> jobs{};
    double timeout = 60;
    std::filesystem::path junit{};
    std::filesystem::path golden{};
    bool update = false;
    bool no_skips = false;
    std::vector<std::string> against{};

    // `list` and `new`.
    bool lessons = false;
    std::vector<std::string> from{};
    std::optional<int> exercise{};
    bool solved = false;

    // `export`.
    std::string flip = "none";          ///< Or "viewport" or "shader".
    std::optional<Via> exported_via{};  ///< Its `--via`, by which the original is not drawn.
    bool cpp = false;

    // `capture`.
    std::optional<int> captured_frame{};
    std::optional<double> after{};
    std::string key{};  ///< "f1" to "f12".

    // `emitted`. Its `--out` ending in .obj, .csv or .json chooses the format.
    std::optional<std::size_t> draw{};  ///< Counted from 1.
    std::optional<std::size_t> primitive{};
    std::optional<std::size_t> limit{};  ///< Vertices to list; 0 for all.
    bool csv = false;
    TraceOptions trace{};

    // `record` and `bench`.
    std::optional<int> frames{};
    std::optional<double> duration{};
    std::optional<double> fps{};
    std::string study{};  ///< "frames-in-flight", "houses" or "routes".
};

}  // namespace gsplay
