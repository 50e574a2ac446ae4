#pragma once

#include "tools/session.hpp"

namespace gsplay::bench {

enum class HouseMethod { geometry_shader, vertex_buffer, instancing };

std::string_view name_of(HouseMethod method);

struct HouseScene {
    int houses = 1000;
    HouseMethod method = HouseMethod::geometry_shader;
    /// Draws each house on its own, moved to its place by a uniform. Only for the geometry shader.
    bool draw_each = false;
    glm::ivec2 size{800, 600};
};

/// A grid of houses that fills the picture however many they are. Every method gives the same picture.
/// `shaders` is gsplay's own folder of them. Throws `Refusal`.
std::shared_ptr<const Plan> plan_houses(const HouseScene& scene, const std::filesystem::path& shaders,
                                        Session& session);

}  // namespace gsplay::bench
