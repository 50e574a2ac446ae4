#pragma once

#include <stdexcept>

#include "tests/support/drawing.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test {

inline std::shared_ptr<const Plan> plan_in(const std::filesystem::path& scene, Conventions conventions = {}) {
    const Loaded loaded =
        session().load({SceneRef::Kind::scene_file, scene.string(), {scene}}, {}, conventions);
    if (loaded.diagnostics.failed()) throw std::runtime_error(to_text(loaded.diagnostics));
    return loaded.plan;
}

inline std::shared_ptr<const Plan> plan_of(const Files& files) {
    const Scratch folder;
    for (const auto& [name, text] : files) folder.write(name, text);
    return plan_in(folder / "scene.toml");
}

inline std::vector<std::string> ids_of(const Diagnostics& diagnostics) {
    std::vector<std::string> ids;
    for (const Diagnostic& diagnostic : diagnostics.all()) ids.push_back(diagnostic.id);
    return ids;
}

/// The text with its one `from` replaced.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

inline constexpr const char* passing_vertex_shader =
    "#version 330 core\nin vec4 position;\nvoid main() { gl_Position = position; }\n";
inline constexpr const char* green_fragment_shader =
    "#version 330 core\nout vec4 pixel;\nvoid main() { pixel = vec4(0, 1, 0, 1); }\n";

}  // namespace gsplay::test
