#pragma once

#include "glsl/trace/replay.hpp"
#include "tools/inspect/invocation.hpp"

namespace gsplay::inspection {

/// Every value of one invocation, and what it came from.
class Flow {
public:
    /// None where the invocation does not run. Throws `Refusal` where the device cannot record it.
    static std::optional<Flow> of(const InspectedFrame& inspected, const Invocation& invocation);

    /// Lets a geometry shader's inputs lead on into the vertex shader.
    void add_vertex_stage(const InspectedFrame& inspected);

    /// The outputs at an `EmitVertex`, or where the shader ends.
    struct Result {
        struct Output {
            glsl::NamedCells leaf{};
            glsl::Id variable = 0;
            std::optional<std::uint32_t> location{};
        };
        std::vector<Output> outputs{};
        const glsl::Instruction* instruction = nullptr;
        std::int32_t time = 0;                         ///< How many origins came before.
        bool dropped = false;                          ///< It is past `max_vertices`.
        const glsl::Instruction* strip_end = nullptr;  ///< The `EndPrimitive` that follows it, if any.
    };

    Invocation invocation;
    std::vector<glsl::Origin> origins;
    std::vector<Result> results;
    const glsl::Instruction* discard = nullptr;
    bool whole = false;  ///< The log had room for all of it.

    [[nodiscard]] const glsl::Origin& operator[](std::int32_t origin) const { return origins.at(origin); }
    /// The stage that an origin is in.
    [[nodiscard]] const glsl::Unit& unit(std::int32_t origin = 0) const;
    /// Its line, or an input's declaration.
    [[nodiscard]] Location where(std::int32_t origin) const;

private:
    /// By the first of its origins.
    std::map<std::int32_t, std::shared_ptr<const glsl::StepSites>> stages_;
    std::vector<std::uint32_t> corner_ids_;
};

}  // namespace gsplay::inspection
