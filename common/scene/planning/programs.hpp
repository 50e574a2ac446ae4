#pragma once

#include <deque>
#include <unordered_map>

#include "common/plan/plan.hpp"
#include "common/scene/file/description.hpp"
#include "common/scene/planning/usual_names.hpp"

namespace gsplay::planning {

/// A program with its names looked up once, for all the draws that use it.
struct KnownProgram {
    std::shared_ptr<const Program> program{};
    /// Indices of uniforms under every name by which a scene may set them.
    std::unordered_map<std::string, std::vector<std::size_t>> uniforms_by_name{};
    std::vector<std::optional<SuppliedName>> supplied{};  ///< For each uniform.
    std::vector<std::optional<Stream>> streams{};         ///< For each input of the vertex shader.
    bool normals_in_view_space = false;

    [[nodiscard]] const ProgramInterface& interface() const { return program->interface; }
    [[nodiscard]] const std::vector<Varying>& inputs() const { return interface().stages.front().inputs; }
};

/// The programs of a scene. Each distinct one is inspected once.
class Programs {
public:
    Programs(const scene::Description& scene, const Inspect& inspect, Diagnostics& diagnostics)
        : scene_(scene), inspect_(inspect), diagnostics_(diagnostics) {}

    /// Null where it does not compile. `shaders` are indices in `Description::shaders`. Throws `Refusal`.
    const KnownProgram* find(const std::vector<std::size_t>& shaders, bool ported, const Location& where,
                             const BoundLocations& locations = {});
    /// The same program, recording these outputs. Null after an error.
    const KnownProgram* capturing(const KnownProgram& known, const std::vector<std::string>& outputs);

    /// The same program with a pass-through in place of its geometry shader. Null after an error.
    const KnownProgram* passing_through(const KnownProgram& known);
    /// The same port, with these values for its constants. Null after an error.
    const KnownProgram* specialised(const KnownProgram& known,
                                    const std::map<std::string, double>& constants);

    [[nodiscard]] const std::deque<KnownProgram>& all() const { return programs_; }

private:
    const KnownProgram* add(ProgramSource source, const Location& where);

    const scene::Description& scene_;
    const Inspect& inspect_;
    Diagnostics& diagnostics_;
    std::deque<KnownProgram> programs_;
    std::map<std::pair<std::vector<std::size_t>, BoundLocations>, const KnownProgram*> by_shaders_;
    std::map<std::pair<const KnownProgram*, std::vector<std::string>>, const KnownProgram*> by_outputs_;
    std::map<const KnownProgram*, const KnownProgram*> passing_through_;
    std::map<std::pair<const KnownProgram*, std::map<std::string, double>>, const KnownProgram*>
        by_constants_;
};

/// The topology that a program's stages ask for, if any.
std::optional<Topology> topology_wanted(const ProgramInterface& program);
/// Throws `Refusal` where the program cannot take the topology.
void check_topology(Topology topology, const ProgramInterface& program, const Location& where);

}  // namespace gsplay::planning
