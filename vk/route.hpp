#pragma once

#include <functional>

#include "common/base/cache.hpp"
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
    std::optional<std::array<std::uint32_t, 2>> workgroups{};  ///< As in `PortCall`.
};

/// How one draw of a plan is put to Vulkan.
struct Route {
    Conventions conventions{};  ///< Those that this draw follows.
    Via via = Via::geometry;    ///< That also stands for a draw that needs no stand-in for any stage.
    std::shared_ptr<const glsl::Lowered> lowered{};  ///< For any other. `call` is then what its shaders read.
    std::shared_ptr<const glsl::Compiled> program{};
    std::vector<AttributeBinding> attributes{};  ///< What feeds each of the program's `inputs`.
    DrawCall call{};
    Primitive rasterised = Primitive::triangles;
    bool flipped_viewport = false;
    float viewport_scale = 1;  ///< As in `glsl::Options`.
};

/// What a draw's shaders are compiled for, on any device.
glsl::Options compile_options(const Plan& plan, const Draw& draw, const Pass& pass, Conventions conventions);

/// The corner of a listed triangle, with or without adjacency, at which the device starts `gl_in`.
using Rotation = std::function<int(Primitive)>;

using LoweringKey = std::pair<std::shared_ptr<const glsl::Compiled>, glsl::Lowering>;
struct LoweringHash {
    std::size_t operator()(const LoweringKey& key) const { return std::hash<const void*>()(key.first.get()); }
};
using LoweringCache = Cache<LoweringKey, const glsl::Lowered, LoweringHash>;

/// Chooses the routes of one plan's draws, with no device. The plan and the compiler outlive it.
class Router {
public:
    /// `allowed` are the conventions that are not switched off. With no `rotation`, `gl_in` starts at corner
    /// 0.
    Router(const Plan& plan, Conventions allowed, const Features& features, glsl::Compiler& compiler,
           Rotation rotation = {}, std::shared_ptr<LoweringCache> lowered = std::make_shared<LoweringCache>())
        : plan_(plan),
          allowed_(allowed),
          features_(features),
          compiler_(compiler),
          rotation_(std::move(rotation)),
          lowered_(std::move(lowered)) {}

    /// Throws `Refusal` where the draw has none.
    Route route(const Draw& draw, const Pass& pass);

private:
    std::shared_ptr<const glsl::Compiled> compile(const Program& program, const glsl::Options& options);

    void lower(const Draw& draw, const Pass& pass, Route& route);
    void join_arrays(std::vector<AttributeBinding>& attributes);

    const Plan& plan_;
    Conventions allowed_;
    Features features_;
    glsl::Compiler& compiler_;
    Rotation rotation_;
    std::shared_ptr<LoweringCache> lowered_;
    std::map<std::vector<Words>, Words> joined_;

    /// The last program that was compiled, which the next draw most often wants too.
    struct {
        const Program* program = nullptr;
        glsl::Options options;
        std::shared_ptr<const glsl::Compiled> compiled;
    } last_;
};

}  // namespace gsplay::vulkan
