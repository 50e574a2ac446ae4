#include "common/scene/planning/planner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/limits.hpp"
#include "common/scene/file/vocabulary.hpp"
#include "common/scene/planning/framing.hpp"
#include "common/scene/planning/port_call.hpp"
#include "common/scene/planning/ports.hpp"
#include "common/scene/planning/textures.hpp"
#include "common/scene/planning/uniforms.hpp"
#include "common/scene/planning/unused_settings.hpp"
#include "common/scene/planning/vertices.hpp"

namespace gsplay::planning {
namespace {

struct EntryPrograms {
    const KnownProgram* original = nullptr;
    const KnownProgram* port = nullptr;
    std::optional<Topology> wanted{};  ///< By the whole program, also where its geometry stage is left out.
};

/// A mesh that the camera or a light looks at.
struct FramedMesh {
    Bounds bounds{};
    FormulaId model = 0;
    unsigned follows = Formula::nothing;
    bool from_option = false;
};

std::optional<Bounds> bounds_of_meshes(const std::vector<FramedMesh>& meshes, const FormulaValues& values,
                                       const std::function<bool(const FramedMesh&)>& counts) {
    std::optional<Bounds> all;
    for (const FramedMesh& mesh : meshes) {
        if (!counts(mesh)) continue;
        const Bounds one = transformed(mesh.bounds, values.matrix(mesh.model));
        all = all ? Bounds{glm::min(all->low, one.low), glm::max(all->high, one.high)} : one;
    }
    return all;
}

class Planner {
public:
    Planner(PlanBuilder& builder, const Inspect& inspect)
        : builder_(builder),
          scene_(builder.scene),
          programs_(builder.scene, inspect, builder.diagnostics),
          passes_(builder, inspect) {
        for (const scene::Viewpoint& viewpoint : scene_.viewpoints)
            builder.formulas.rules.viewpoints.push_back(viewpoint.camera);
    }

    std::optional<Plan> plan() {
        if (!find_programs() || !record_outputs()) return std::nullopt;
        note_initialisers();
        for (std::size_t i = 0; i < scene_.draws.size(); ++i) plan_entry(i);
        passes_.finish();
        entry_of_draw_.resize(builder_.plan.draws.size(), no_entry);
        report_unused_settings(builder_, programs_, entry_of_draw_);
        frame_viewpoints();

        Plan& plan = builder_.plan;
        plan.animated = plan.animated || plan.has_history;
        plan.tolerance = scene_.tolerance;
        plan.as_window = scene_.as_window;
        plan.rules = std::make_shared<const FrameRules>(std::move(builder_.formulas.rules));
        plan.uniform_words = evaluate(plan, {}).words;
        if (builder_.record != nullptr) builder_.record->entries = entry_of_draw_;
        return std::move(plan);
    }

private:
    /// A stage that feeds a buffer or chooses layers stays, since later draws depend on it.
    [[nodiscard]] bool passes_through(const scene::DrawEntry& entry, const KnownProgram& known) const {
        return scene_.without_geometry_stage && known.interface().geometry && !entry.capture &&
               !is_layered(entry.area.kind);
    }

    /// Goes on after a fault, so that one run reports those of all programs.
    bool find_programs() {
        bool all_compile = true;
        for (const scene::DrawEntry& entry : scene_.draws) {
            EntryPrograms& found = entry_programs_.emplace_back();
            bool ported = !entry.vk_shaders.empty();
            if (const KnownProgram* whole =
                    entry.shaders.empty()
                        ? nullptr
                        : programs_.find(entry.shaders, false, entry.where("shaders"), entry.locations)) {
                found.wanted = topology_wanted(whole->interface());
                found.original = passes_through(entry, *whole) ? programs_.passing_through(*whole) : whole;
                // A port of the geometry shader is no port of the pass-through.
                ported = ported && found.original == whole;
            }
            if (ported) found.port = programs_.find(entry.vk_shaders, true, entry.where("vk_shaders"));
            if (found.port != nullptr)
                found.port =
                    programs_.specialised(*found.port, port_constants(entry, found.port->interface()));
            if (entry.shaders.empty() && found.port != nullptr) {
                found.original = found.port;
                found.wanted = topology_wanted(found.port->interface());
                if (!builder_.plan.vulkan_only) builder_.plan.vulkan_only = entry.where("vk_shaders");
            }
            all_compile = all_compile && found.original != nullptr && (!ported || found.port != nullptr);
            has_ports_ = has_ports_ || !entry.vk_shaders.empty();
        }
        return all_compile;
    }

    bool record_outputs() {
        std::vector<const KnownProgram*> originals(entry_programs_.size());
        std::ranges::transform(entry_programs_, originals.begin(), &EntryPrograms::original);
        buffers_ = lay_out_buffers(builder_, originals);
        for (std::size_t i = 0; i < scene_.draws.size(); ++i) {
            const scene::DrawEntry& entry = scene_.draws[i];
            EntryPrograms& found = entry_programs_[i];
            if (entry.from && buffers_[*entry.from].first_capture >= i) builder_.plan.has_history = true;
            if (!entry.capture) continue;
            found.original = programs_.capturing(*found.original, buffers_[*entry.capture].names());
            if (found.original == nullptr) return false;
            if (found.port == nullptr) continue;
            found.port = programs_.capturing(
                *found.port, ported_outputs(*found.port, *found.original, entry.where("vk_shaders")));
            if (found.port == nullptr) return false;
        }
        return true;
    }

    /// The programs that OpenGL runs come first, since their values are the driver's.
    void note_initialisers() {
        const auto note = [&](const KnownProgram& known) {
            for (const Uniform& uniform : known.interface().uniforms)
                if (!uniform.initialiser.empty()) builder_.initialised.try_emplace(uniform.name, &uniform);
        };
        for (const EntryPrograms& found : entry_programs_) note(*found.original);
        for (const KnownProgram& known : programs_.all()) note(known);
    }

    void plan_entry(std::size_t index) {
        const scene::DrawEntry& entry = scene_.draws[index];
        const EntryPrograms& found = entry_programs_[index];
        for (const KnownProgram* program : {found.original, found.port}) {
            if (program == nullptr) continue;
            const std::optional<Topology> topology = entry.topology ? entry.topology : found.wanted;
            if (topology && (program != found.port || !entry.port_call.topology))
                check_topology(*topology, program->interface(),
                               entry.where(program == found.port ? "vk_shaders" : "topology"));
            check_outputs(scene_, entry, program->interface());
        }
        passes_.begin(index, found.original->interface());
        entry_of_draw_.resize(builder_.plan.draws.size(), no_entry);
        const std::size_t first = builder_.plan.draws.size();
        if (!entry.objects) plan_object({entry, index}, entry.name);
        for (std::size_t i = 0; entry.objects && i < scene_.object_lists[*entry.objects].objects.size(); ++i)
            plan_object({entry, index, &scene_.object_lists[*entry.objects].objects[i]},
                        fmt::format("{}, object {}", entry.name, i + 1));
        if (entry.capture && builder_.plan.draws.size() > first + 1)
            refuse(
                "conflicting-keys", entry.where("capture"),
                "a draw that captures takes one object with one material, since each would replace the last");
    }

    std::shared_ptr<const Mesh> mesh_of(const MeshSource& source, const Location& where) {
        std::shared_ptr<const Mesh>& mesh = meshes_[{source.file.string(), source.shape, source.detail}];
        if (!mesh) mesh = builder_.assets.mesh(source, where, builder_.files, builder_.diagnostics);
        return mesh;
    }

    void plan_object(DrawItem item, const std::string& name) {
        item.levels = {&scene_.options, &item.entry.settings, &scene_.settings};
        if (item.object != nullptr) item.levels.insert(item.levels.begin() + 1, &item.object->settings);
        item.mesh_owner = item.object != nullptr && item.object->mesh ? item.object : &item.entry;
        if (const std::optional<MeshSource>& source = item.mesh_owner->mesh)
            item.mesh = mesh_of(*source, item.mesh_owner->mesh_where);

        const std::size_t parts = item.mesh ? item.mesh->parts.size() : 1;
        bool any_drawn = false;
        for (item.part = 0; item.part < parts; ++item.part)
            any_drawn |= plan_draw(item, parts > 1 ? fmt::format("{}, part {}", name, item.part + 1) : name);
        if (any_drawn) return;
        const Topology asked = item.entry.topology.value_or(
            entry_programs_[item.entry_index].wanted.value_or(Topology::triangles));
        refuse("topology-mismatch", item.mesh_owner->mesh_where,
               fmt::format("{} needs {}, but its mesh has only {}", name,
                           scene::word_for(asked, scene::words::topology),
                           name_of(assembled_primitive(item.mesh->parts[0].topology))));
    }

    bool plan_draw(DrawItem& item, std::string name) {
        const scene::DrawEntry& entry = item.entry;
        const EntryPrograms& found = entry_programs_[item.entry_index];
        const KnownProgram& program = *found.original;
        Draw draw{.name = std::move(name),
                  .where = entry.where(),
                  .capture = entry.capture,
                  .state = state_of(item, program.interface())};
        if (!choose_vertices(builder_, item, program.inputs(), found.wanted, buffers_, draw)) return false;
        check_draw_limits(draw);
        warn_of_unwritten_outputs(program.interface(), draw.state);

        std::vector<WantedInput> inputs;
        for (std::size_t i = 0; i < program.inputs().size(); ++i)
            inputs.push_back({program.inputs()[i], {}, program.streams[i]});
        std::vector<WantedSampler> samplers;
        for (const Sampler& sampler : program.interface().samplers) samplers.push_back({sampler});
        Scope scope(builder_, item, program);
        BoundUniforms uniforms = bind_uniforms(builder_, item, program, scope);
        draw.bindings = {program.program, std::move(uniforms.slots),
                         bind_attributes(builder_, item, inputs, buffers_),
                         bind_textures(builder_, item, samplers, passes_)};
        note_framing_and_culling(item, scope, uniforms.follows);

        std::vector<const scene::VulkanTable*> tables = vulkan_tables(scene_, entry, has_ports_);
        if (found.port != nullptr || !tables.empty())
            draw.port =
                plan_port(builder_, item,
                          {program, found.port != nullptr ? *found.port : program, draw, std::move(tables)},
                          buffers_, passes_);
        passes_.add(builder_.plan.draws.size());
        builder_.plan.draws.push_back(std::move(draw));
        entry_of_draw_.push_back(item.entry_index);
        return true;
    }

    DrawState state_of(const DrawItem& item, const ProgramInterface& program) {
        const scene::DrawEntry& entry = item.entry;
        DrawState state = entry.state;
        // With the switch on and no size written, OpenGL leaves the size open.
        state.program_point_size =
            program.writes_point_size &&
            (state.program_point_size || entry.table->find("program_point_size") == nullptr);
        const auto written =
            static_cast<std::uint32_t>((std::uint64_t{1} << std::min(program.clip_distances, 32)) - 1);
        state.clip_planes =
            entry.table->find("clip_distances") != nullptr ? state.clip_planes & written : written;
        if (program.find(Stage::fragment) != nullptr) return state;

        const bool serves_later_draws = state.stencil || (state.depth_test && &entry != &scene_.draws.back());
        if (entry.capture && !entry.into.depth && !state.stencil) state.discard = true;
        if (!state.discard && !entry.into.depth && !serves_later_draws)
            builder_.warn("missing-stage", entry.where("shaders"),
                          fmt::format("{} has no fragment shader, so it draws no colour", entry.name));
        state.color_mask.fill(false);
        state.other_colors.clear();
        return state;
    }

    /// Both APIs may read the same junk from one, and so agree on a useless picture.
    void warn_of_unwritten_outputs(const ProgramInterface& program, const DrawState& state) {
        for (const auto& [stage, found] : program.findings) {
            const bool goes_nowhere = state.discard && stage == program.last_vertex_stage()->stage;
            if (found.id == "output-never-written" && stage != Stage::fragment && !goes_nowhere)
                builder_.warn(found.id, found.where, found.cause, found.remedy);
        }
    }

    void check_draw_limits(const Draw& draw) {
        vertices_ += (draw.count_from ? builder_.plan.buffers[*draw.count_from].capacity : draw.count) *
                     draw.instances;
        if (vertices_ > limits::vertices_per_frame)
            refuse(
                "past-limit", draw.where,
                fmt::format("a frame draws more vertices than the limit of {}", limits::vertices_per_frame));
        if (builder_.plan.draws.size() == limits::draws)
            refuse("past-limit", draw.where,
                   fmt::format("the scene has more draws than the limit of {}", limits::draws));
    }

    /// Notes what a draw means for framing, culling and animation.
    void note_framing_and_culling(const DrawItem& item, Scope& scope, unsigned follows) {
        const scene::DrawEntry& entry = item.entry;
        const bool is_placed = entry.placement != scene::Placement{} ||
                               (item.object != nullptr && item.object->placement != scene::Placement{});
        if (is_placed && !scope.took_transform())
            builder_.warn("unused-transform", entry.where(),
                          fmt::format("{} has a transform, but none of its uniforms takes it", entry.name),
                          "Declare `uniform mat4 model`, or set a uniform to \"@model\".");
        if (entry.frustum_cull && !item.mesh)
            refuse("conflicting-keys", entry.where("frustum_cull"),
                   "'frustum_cull' needs a mesh, for its bounds");
        if (entry.frustum_cull) {
            const FormulaId view_projection =
                scope.view_projection(entry.frustum_cull->viewpoint.value_or(entry.viewpoint));
            builder_.formulas.rules.culls.push_back({builder_.plan.draws.size(), item.mesh->bounds,
                                                     scope.model(), view_projection,
                                                     entry.frustum_cull->margin});
            follows |=
                (builder_.formulas.follows(view_projection) | builder_.formulas.follows(scope.model())) &
                Formula::clock;
        }
        if ((follows & Formula::clock) != 0) builder_.plan.animated = true;
        if (item.mesh && (follows & (Formula::camera | Formula::light)) != 0)
            framed_meshes_.push_back(
                {item.mesh->bounds, scope.model(), follows, item.mesh_owner->mesh_from_option});
    }

    void frame_viewpoints() {
        FrameRules& rules = builder_.formulas.rules;
        const TextureShape& screen = scene_.targets[0].shape;
        const float aspect = static_cast<float>(screen.width) / static_cast<float>(screen.height);
        const FormulaValues values(rules, rules.viewpoints[0], {});
        const auto seen_by = [&](unsigned who) {
            return bounds_of_meshes(framed_meshes_, values,
                                    [who](const FramedMesh& mesh) { return (mesh.follows & who) != 0; });
        };

        scene::Viewpoint own = scene_.viewpoints[0];
        const std::optional<Bounds> option_mesh =
            bounds_of_meshes(framed_meshes_, values, &FramedMesh::from_option);
        if (option_mesh && own.eye != nullptr) own = refitted_to_mesh(own, *option_mesh, aspect);
        const bool frames_option_mesh = own.eye != scene_.viewpoints[0].eye;
        builder_.plan.camera = rules.viewpoints[0] =
            framed(own, own.camera, frames_option_mesh ? option_mesh : seen_by(Formula::camera), aspect);

        const std::optional<Bounds> lit = seen_by(Formula::light);
        for (std::size_t i = 1; i < rules.viewpoints.size(); ++i) {
            Camera& light = rules.viewpoints[i];
            const auto view = std::ranges::find_if(rules.formulas, [i](const Formula& formula) {
                return formula.op == Formula::Op::view && formula.subject == i;
            });
            if (view != rules.formulas.end()) {
                light.eye = values.vector(view->operands[0]);
                light.target = values.vector(view->operands[1]);
            }
            light = framed(scene_.viewpoints[i], light, lit, aspect);
        }
    }

    PlanBuilder& builder_;
    const scene::Description& scene_;
    Programs programs_;
    Passes passes_;
    std::vector<EntryPrograms> entry_programs_;
    std::vector<BufferLayout> buffers_;
    std::vector<std::size_t> entry_of_draw_;
    std::map<std::tuple<std::string, std::string, std::optional<int>>, std::shared_ptr<const Mesh>> meshes_;
    std::vector<FramedMesh> framed_meshes_;
    std::size_t vertices_ = 0;
    bool has_ports_ = false;
};

}  // namespace

std::optional<Plan> make_plan(const scene::Description& scene, const Inspect& inspect, Assets& assets,
                              FileSet& files, Diagnostics& diagnostics, PlanningRecord* record) {
    PlanBuilder builder{scene, assets, files, diagnostics, record};
    return Planner(builder, inspect).plan();
}

}  // namespace gsplay::planning
