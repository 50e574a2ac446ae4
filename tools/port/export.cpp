#include "tools/port/export.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/files.hpp"
#include "common/base/limits.hpp"
#include "common/base/system.hpp"
#include "common/base/utf16.hpp"
#include "common/plan/primitives.hpp"
#include "tools/port/shader_folder.hpp"
#include "tools/port/trial.hpp"

namespace gsplay::port {
namespace {

namespace fs = std::filesystem;
using inspection::Experiment;
using inspection::InspectedFrame;

/// "kite" for kite.geom, kite.geom.glsl and kite_geom.glsl alike: the file of the stage that makes the shape.
std::string stem_of(const Program& program) {
    const Stage last = program.interface.last_vertex_stage()->stage;
    const auto shader = std::ranges::find(program.source.shaders, last, &ShaderSource::stage);
    std::string stem = shader->file.filename().string();
    stem.erase(std::min({stem.find('.'), stem.find("(supplied)"), stem.size()}));
    for (const std::string_view ending : {"_vert", "_geom", "_tese"})
        if (stem.ends_with(ending)) stem.erase(stem.size() - ending.size());
    std::ranges::replace_if(stem, upsets_build_tools, '_');
    return stem.empty() || shader->file.string().starts_with('<') ? "program" : stem;
}

std::string pixels_text(std::size_t count) {
    return count == 1 ? "1 pixel" : fmt::format("{} pixels", count);
}

/// The files of one try.
struct Attempt {
    FolderContents shaders{};
    std::vector<PortEntry> entries{};  ///< For each draw.
    Diagnostics notes{};
};

class Exporter {
public:
    Exporter(const InspectedFrame& inspected, const Request& request, FileSet files)
        : inspected_(inspected),
          plan_(*inspected.plan),
          request_(request),
          files_(std::move(files)),
          images_(compared_images(plan_, {plan_.tolerance.max_delta})),
          has_scene_(request.scene.kind != SceneRef::Kind::shader_test) {}

    Export run() {
        Attempt attempt = faithful_attempt();
        if (is_reshaped()) attempt = write(request_.flip, request_.via);
        result_.notes = attempt.notes;
        const Trial trial(inspected_, with_scene(attempt), attempt.entries);
        const InspectedFrame port{inspected_.session, trial.plan, inspected_.input, {}};

        std::shared_ptr<const Plan> drawn = trial.plan;
        if (drawn_via() != request_.via && std::ranges::any_of(attempt.entries, [](const PortEntry& each) {
                return each.topology.has_value();
            })) {
            const Attempt stand_in = write(request_.flip, drawn_via());
            drawn = Trial(inspected_, with_scene(stand_in), stand_in.entries).plan;
            result_.diagnostics.warning(
                device_lacks, {request_.scene.files.at(0)},
                "the device has no mesh shaders, so the port's were only compiled, and the rest of their "
                "text was drawn by the compute route",
                "Compare the exported scene on a device that has VK_EXT_mesh_shader.");
        }
        Allowance allowance;
        if (!result_.diagnostics.failed()) allowance = account_for_differences(drawn, inspected_.input);
        // `compare` looks at the first frame unless it is told otherwise.
        if (!result_.diagnostics.failed() && plan_.animated &&
            (inspected_.input.time != 0 || inspected_.input.index != 0)) {
            Allowance other = account_for_differences(drawn, {});
            if (other.pixels > allowance.pixels) std::swap(allowance, other);
            allowance.left_out.merge(other.left_out);
        }
        result_.contents = with_scene(attempt, allowance);
        Description description = describe(port);
        if (request_.project)
            result_.contents.merge(project_files(*trial.plan, description, *request_.project));
        result_.contents.merge(description.files);
        return std::move(result_);
    }

private:
    [[nodiscard]] bool is_reshaped() const {
        return request_.flip != Flip::none || request_.via != Via::geometry;
    }

    [[nodiscard]] Via drawn_via() const {
        return request_.via == Via::mesh && !inspected_.session.vk()->features().mesh_shaders ? Via::compute
                                                                                              : request_.via;
    }

    static Experiment with_plain_arithmetic(const InspectedFrame& original) {
        Experiment plain(original);
        plain.conventions = original.conventions.without(Convention::arithmetic_order);
        return plain;
    }

    /// Edits the text, and decompiles what must be for it to draw as gsplay's own Vulkan does.
    Attempt faithful_attempt() {
        const FrameOutput goal = output_of(inspected_, with_plain_arithmetic(inspected_), Api::vk, images_);
        std::string fault;
        const auto holds = [&](const Attempt& attempt) {
            try {
                const Trial trial(inspected_, with_scene(attempt), attempt.entries);
                const InspectedFrame port{inspected_.session, trial.plan, inspected_.input, {}};
                const FrameDifference gap =
                    compare_frames(plan_, images_, goal, output_of(port, Experiment(port), Api::vk, images_));
                fault = gap.pixels.beyond_tolerance > 0
                            ? "changes " + pixels_text(gap.pixels.beyond_tolerance)
                            : "changes captured vertices";
                return !gap.fails();
            } catch (const Refusal& refusal) {
                fault = fmt::format("is refused: {}", refusal.what());
                return false;
            }
        };
        Attempt edited = write(Flip::none);
        if (holds(edited)) return edited;

        const std::string first_fault = fault;
        for (const Draw& draw : plan_.draws)
            for (const StageInterface& stage : draw.bindings.program->interface.stages)
                decompiled_[draw.bindings.program.get()][stage.stage] = "its edited text " + first_fault;
        if (!holds(write(Flip::none))) {
            decompiled_.clear();
            result_.diagnostics.error(
                "port-differs", {request_.scene.files.at(0)},
                "against gsplay's own Vulkan picture, the export " + first_fault,
                "`gsplay check` lists what the shaders leave undefined, and `gsplay explain` "
                "on the exported scene finds the first difference.");
            return edited;
        }
        for (auto& [program, stages] : decompiled_) {
            for (const StageInterface& stage : program->interface.stages) {
                auto entry = stages.extract(stage.stage);
                if (!holds(write(Flip::none))) stages.insert(std::move(entry));
            }
        }
        return write(Flip::none);
    }

    Attempt write(Flip flip, Via via = Via::geometry) {
        struct Written {
            const ProgramSource* source;
            glsl::edit::Wishes wishes;
            std::vector<std::string> texts;
            std::vector<fs::path> files;
            std::optional<glsl::edit::DrawCall> call;
        };
        std::vector<Written> written;
        ShaderFolder folder(system::whole_path(request_.scene.files.at(0)).parent_path());
        Attempt attempt;
        for (std::size_t index = 0; index < plan_.draws.size(); ++index) {
            if (plan_.draws[index].built_in) {
                attempt.entries.emplace_back();
                continue;
            }
            const Program& program = *plan_.draws[index].vulkan_bindings().program;
            Division division = divide(inspected_, index, flip, via);
            glsl::edit::Wishes& wishes = division.shaders;
            wishes.size_is_supplied = has_scene_;
            if (decompiled_.contains(&program)) wishes.decompiled = decompiled_.at(&program);

            auto known = std::ranges::find_if(written, [&](const Written& each) {
                return each.wishes == wishes &&
                       (each.source == &program.source || *each.source == program.source);
            });
            if (known == written.end()) {
                const std::vector<glsl::edit::EditedStage> stages = edit_program(
                    program.source, wishes, [&](const fs::path& file) { return bytes_of(file); });
                Written made{&program.source, wishes, {}, {}, stages[0].call};
                std::ranges::transform(stages, std::back_inserter(made.texts), glsl::edit::whole_text);
                // Draws that differ only in what the text does not show share it.
                const auto same = std::ranges::find(written, made.texts, &Written::texts);
                made.files = same != written.end() ? same->files : folder.add(stem_of(program), stages);
                if (same == written.end()) note_edits(stages, made.files, attempt.notes);
                known = written.insert(written.end(), std::move(made));
            }
            division.engine.vk_shaders = known->files;
            if (const auto& call = known->call) {
                if (!has_scene_)
                    refuse("cannot-export", {request_.scene.files.at(0)},
                           "a route needs a scene for its draw call, and a shader_test file gets none");
                division.engine.topology = list_of(call->primitive);
                division.engine.vertices_per_primitive = call->vertices_per_primitive;
                division.engine.primitives_per_workgroup = call->primitives_per_workgroup;
                division.engine.storage = call->storage;
                division.engine.room = call->room;
            }
            attempt.entries.push_back(std::move(division.engine));
        }
        attempt.shaders = std::move(folder.contents);
        return attempt;
    }

    /// A piglit file holds several shaders, and a supplied one has no file.
    [[nodiscard]] std::optional<std::string> bytes_of(const fs::path& file) const {
        if (!has_scene_ || !files_.contains(file)) return std::nullopt;
        return from_utf16(read_file(file, limits::shader_file_bytes));
    }

    static void note_edits(const std::vector<glsl::edit::EditedStage>& stages,
                           const std::vector<fs::path>& names, Diagnostics& notes) {
        for (std::size_t i = 0; i < stages.size(); ++i) {
            if (!stages[i].decompiled.empty())
                notes.warning(
                    "decompiled", {stages[i].files[0].original},
                    fmt::format("{} is decompiled, since {}", names[i].string(), stages[i].decompiled));
            for (const glsl::edit::EditedFile& file : stages[i].files)
                if (file.before.starts_with("\xef\xbb\xbf"))
                    notes.warning("byte-order-mark", {file.original},
                                  "its port has no byte order mark, since glslc refuses one");
        }
    }

    FolderContents with_scene(const Attempt& attempt, const Allowance& allowance = {}) {
        FolderContents contents = attempt.shaders;
        if (!has_scene_) return contents;
        const Inspect inspect = [this](ProgramSource& source, Diagnostics& diagnostics) {
            return inspected_.session.inspect(source, diagnostics);
        };
        Diagnostics known;
        contents.merge(copy_scene(request_.scene, request_.options, inspect, inspected_.session.assets(),
                                  files_, known,
                                  {"opengl", {attempt.entries.begin(), attempt.entries.end()}, allowance}));
        return contents;
    }

    /// Holds the port to OpenGL's picture, says why they differ, and allows for that where it is slight.
    Allowance account_for_differences(const std::shared_ptr<const Plan>& ported, const FrameInput& input) {
        const InspectedFrame original{inspected_.session, inspected_.plan, input, inspected_.conventions};
        const InspectedFrame port{inspected_.session, ported, input, {}};
        const Api reference = original.session.gl() != nullptr && !plan_.vulkan_only ? Api::gl : Api::vk;
        const FrameOutput goal = output_of(original, Experiment(original), reference, images_);
        const auto gap_of = [&](const InspectedFrame& whose, const Experiment& experiment) {
            return gap_between(plan_, images_, goal, output_of(whose, experiment, Api::vk, images_));
        };
        const Gap gap = gap_of(port, Experiment(port));
        if (gap.difference.faults() == 0) return {};
        const Gap own = gap_of(original, Experiment(original));
        if (own.most_in_one_image > plan_.tolerance.max_pixels ||
            own.difference.captures.beyond_tolerance > 0) {
            result_.diagnostics.warning(
                "port-differs", {request_.scene.files.at(0)},
                "the scene differs between OpenGL and Vulkan as it is, and so does its port",
                "`gsplay explain` says why.");
            return {};
        }

        std::vector<std::string> causes;
        const Gap of_arithmetic = gap_of(original, with_plain_arithmetic(original));
        if (of_arithmetic.difference.faults() > own.difference.faults() || !is_reshaped())
            causes.emplace_back("plain arithmetic, whose last bit may not be OpenGL's (arithmetic-order)");
        bool is_slight = of_arithmetic.is_slight;
        const TextureShape& screen = plan_.targets[plan_.screen].shape;
        const std::size_t area = std::size_t(screen.width) * screen.height;
        if (is_reshaped()) {
            const bool flips = request_.flip != Flip::none;
            Experiment ruled(port);
            for (Draw& draw : ruled.plan.draws)
                if (draw.port) draw.port->conventions = draw.port->conventions.with(Convention::line_rule);
            if (flips && gap_of(port, ruled).pixels() != gap.pixels())
                causes.emplace_back(
                    "Vulkan's own rule for lines, without VK_EXT_line_rasterization (line-rule)");

            // With the line rule and one sample, only ties are left, so a fault of the flip stands out.
            Experiment unflipped = with_plain_arithmetic(original);
            if (flips &&
                std::ranges::any_of(plan_.targets, [](const Target& target) { return target.samples > 1; }))
                causes.emplace_back(
                    "the samples of each pixel lie upside down in a flipped picture (row-order)");
            if (request_.via != Via::geometry) {
                unflipped.plan.via = drawn_via();
                if (!flips || gap_of(original, unflipped).pixels() != of_arithmetic.pixels())
                    causes.emplace_back("the driver rounds in another way with no geometry stage");
            }
            for (Plan* plan : {&unflipped.plan, &ruled.plan})
                for (Target& target : plan->targets) target.samples = 1;
            const ComparedImages images = compared_images(unflipped.plan, {plan_.tolerance.max_delta});
            const Gap ties =
                gap_between(unflipped.plan, images, output_of(original, unflipped, Api::vk, images),
                            output_of(port, ruled, Api::vk, images));
            if (flips && (ties.pixels() > 0 || causes.empty()))
                causes.emplace_back(
                    "ties on edges, and rounding, fall the other way in a flipped picture (row-order)");
            // A tie moves an edge by one pixel at most, and rounding changes only a few others.
            is_slight = is_slight && ties.is_slight && ties.strays <= ties.pixels() / 4 + area / 20'000;
            // With no flip there are no ties either, and the route must draw what gsplay's own does.
            if (!flips) is_slight = is_slight && ties.most_in_one_image * 1000 <= area;
        }
        Allowance allowance{.reason = fmt::format("{}", fmt::join(causes, "; "))};
        // To allow for whole areas would let any picture pass, so a target that has them is left out.
        for (const std::size_t target : gap.targets_with_areas)
            if (target != plan_.screen) allowance.left_out.insert(name_in_scene(target));
        std::size_t most = gap.most_in_one_image;
        if (!allowance.left_out.empty()) {
            ComparedImages rest = images_;
            std::erase_if(rest, [&](const ComparedImage& image) {
                return allowance.left_out.contains(name_in_scene(image.target));
            });
            most = gap_between(plan_, rest, output_of(original, Experiment(original), reference, rest),
                               output_of(port, Experiment(port), Api::vk, rest))
                       .most_in_one_image;
        }
        if (!is_slight || most * 2 > area) {
            std::string remedy = "`gsplay explain` on the exported scene finds the first difference.";
            if (request_.flip != Flip::none)
                remedy +=
                    " A flip may read other texels of a target with `textureGather`, with a `nearest` filter "
                    "exactly between two, or with anisotropy.";
            result_.diagnostics.add(
                {"port-differs",
                 {request_.scene.files.at(0)},
                 fmt::format("the port differs from OpenGL in {}, and not only along edges",
                             pixels_text(gap.pixels())),
                 remedy,
                 of_arithmetic.is_slight ? Severity::error : Severity::warning});
            return {};
        }
        std::string text = "the port differs from OpenGL in " + pixels_text(gap.pixels());
        if (has_scene_) text += ", which scene.toml allows";
        if (!allowance.left_out.empty())
            text += fmt::format(", comparing no '{}'", fmt::join(allowance.left_out, "' and no '"));
        result_.notes.warning("port-differs", {request_.scene.files.at(0)}, text + ": " + allowance.reason);
        if (most > plan_.tolerance.max_pixels) allowance.pixels = most;
        return allowance;
    }

    [[nodiscard]] std::string name_in_scene(std::size_t target) const {
        const std::string& name = plan_.targets[target].name;
        return name.ends_with(" samples") ? name.substr(0, name.rfind(' ')) : name;
    }

    const InspectedFrame& inspected_;
    const Plan& plan_;
    const Request& request_;
    FileSet files_;
    ComparedImages images_;
    bool has_scene_;
    std::map<const Program*, std::map<Stage, std::string>> decompiled_;
    Export result_;
};

}  // namespace

Export export_scene(const InspectedFrame& inspected, const Request& request, FileSet files) {
    (void)inspected.session.require(Api::vk);
    return Exporter(inspected, request, std::move(files)).run();
}

}  // namespace gsplay::port
