#pragma once

#include <functional>

#include "common/plan/plan.hpp"
#include "vk/features.hpp"

namespace gsplay::vulkan {

/// What is handed to `vkCmdDraw` or one of its kin. The fields mean what those of `Draw` do.
struct DrawCall {
    Topology topology = Topology::triangles;
    bool restart = false;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t instances = 1;
    Words indices{};
    std::optional<std::size_t> count_from{};
    std::optional<std::size_t> capture{};
};

/// How one draw of a plan is put to Vulkan.
struct Route {
    Conventions conventions{};  ///< Those that this draw follows.
    std::shared_ptr<const glsl::Compiled> program{};
    std::vector<AttributeBinding> attributes{};  ///< What feeds each of the program's `inputs`.
    DrawCall call{};
    Primitive rasterised = Primitive::triangles;
    bool flipped_viewport = false;
};

/// The corner of a listed triangle, with or without adjacency, at which the device starts `gl_in`.
using Rotation = std::function<int(Primitive)>;

/// Chooses the routes of one plan's draws, with no device. The plan and the compiler outlive it.
class Router {
public:
    /// `allowed` are the conventions that are not switched off. With no `rotation`, `gl_in` starts at corner
    /// 0.
    Router(const Plan& plan, Conventions allowed, const Features& features, glsl::Compiler& compiler,
           Rotation rotation = {})
        : plan_(plan),
          allowed_(allowed),
          features_(features),
          compiler_(compiler),
          rotation_(std::move(rotation)) {}

    /// Throws `Refusal` where the draw has none.
    Route route(const Draw& draw, const Pass& pass);

private:
    std::shared_ptr<const glsl::Compiled> compile(const Program& program, const glsl::Options& options);

    const Plan& plan_;
    Conventions allowed_;
    Features features_;
    glsl::Compiler& compiler_;
    Rotation rotation_;

    /// The last program that was compiled, which the next draw most often wants too.
    struct {
        const Program* program = nullptr;
        glsl::Options options;
        std::shared_ptr<const glsl::Compiled> compiled;
    } last_;
};

}  // namespace gsplay::vulkan
