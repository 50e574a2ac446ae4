#pragma once

#include <map>
#include <string>

#include "common/assets/assets.hpp"
#include "common/plan/frame.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test {

using Texts = std::map<std::string, std::string>;
using Numbers = std::vector<double>;

/// A scene that was planned with the real compiler and no device.
struct Planned {
    std::optional<Plan> plan{};
    Diagnostics diagnostics{};
    FileSet files{};
    int inspections = 0;

    /// Each of these throws, which fails the test, where there is no such thing.
    const Plan* operator->() const;
    [[nodiscard]] const UniformSlot& slot(const std::string& name, std::size_t draw = 0) const;
    [[nodiscard]] Numbers uniform(const std::string& name, const FrameInput& input = {},
                                  std::size_t draw = 0) const;
    [[nodiscard]] const AttributeBinding& attribute(const std::string& name, std::size_t draw = 0) const;
    [[nodiscard]] const Pass& pass(std::size_t step) const;
    [[nodiscard]] const Diagnostic& first() const;
    /// The ids of all diagnostics, between spaces.
    [[nodiscard]] std::string ids() const;
};

/// Writes the files. A shader that has no `#version` gets 330 core, or 450 under "port/".
void write_texts(const Scratch& folder, const Texts& texts);

Planned plan_ref(const SceneRef& ref, const SceneOptions& options = {}, Assets* assets = nullptr);
/// Plans `scene` beside `texts`. Unless they replace them, there are also a.vert, which takes `vec4
/// position`, camera.vert, which multiplies it by `MVP`, and a.frag.
Planned plan_text(const std::string& scene, Texts texts = {}, const SceneOptions& options = {});
/// Plans three vertices whose fragment shader declares `declarations`, after the scene's own `head`.
Planned plan_uniforms(const std::string& declarations, const std::string& head,
                      const SceneOptions& options = {});

Inspect real_inspect();
Numbers numbers_in(const AttributeBinding& attribute);

inline const std::string plain_draw = "[[draw]]\nshaders = ['a.vert', 'a.frag']\n";
inline const std::string triangle_draw = plain_draw + "attributes.position = [[0, 0], [1, 0], [0, 1]]\n";
inline const std::string camera_draw = "[[draw]]\nshaders = ['camera.vert', 'a.frag']\n";

}  // namespace gsplay::test
