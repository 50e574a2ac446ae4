
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/base/limits.hpp"
#include "common/scene/piglit/inputs.hpp"
#include "common/scene/piglit/script.hpp"

namespace gsplay::piglit {
namespace {

const std::map<std::string, Topology>& drawing_modes() {
    static const std::map<std::string, Topology> modes{
        {"GL_POINTS", Topology::points},
        {"GL_LINES", Topology::lines},
        {"GL_LINE_STRIP", Topology::line_strip},
        {"GL_LINE_LOOP", Topology::line_loop},
        {"GL_TRIANGLES", Topology::triangles},
        {"GL_TRIANGLE_STRIP", Topology::triangle_strip},
        {"GL_TRIANGLE_FAN", Topology::triangle_fan},
        {"GL_LINES_ADJACENCY", Topology::lines_adjacency},
        {"GL_LINE_STRIP_ADJACENCY", Topology::line_strip_adjacency},
        {"GL_TRIANGLES_ADJACENCY", Topology::triangles_adjacency},
        {"GL_TRIANGLE_STRIP_ADJACENCY", Topology::triangle_strip_adjacency},
        {"GL_PATCHES", Topology::patches}};
    return modes;
}

/// The names of the modes that a program can be drawn with.
std::vector<std::string> fitting_modes(const ProgramInterface& interface) {
    std::vector<std::string> names;
    for (const auto& [name, mode] : drawing_modes()) {
        const Primitive primitive = assembled_primitive(mode);
        const bool patches = primitive == Primitive::patches;
        if (interface.tessellated
                ? patches
                : !patches && (!interface.geometry || interface.geometry->input == primitive))
            names.push_back(name);
    }
    return names;
}

/// A rectangle's corners in the order of a strip, as x, y, 0, 1.
std::vector<double> strip_corners(float x, float y, float width, float height) {
    return {x, y, 0, 1, x + width, y, 0, 1, x, y + height, 0, 1, x + width, y + height, 0, 1};
}

class ScriptRunner {
public:
    ScriptRunner(const Script& script, const std::shared_ptr<const Program>& program)
        : script_(script),
          fitting_(fitting_modes(program->interface)),
          inputs_(script, program, plan_.uniform_words) {
        plan_.targets.push_back(
            {"screen", {TextureKind::d2, Format::rgba8, script.size.x, script.size.y}, 1, true});
        plan_.clear = {0, 0, 0, 0};
        Pass first{"screen", {0}, {}, plan_.clear};
        const auto needs_depth = [](const Command& command) {
            return command.says("depth") || std::ranges::count(command.words, "GL_DEPTH_TEST") > 0;
        };
        if (std::ranges::any_of(script.commands, needs_depth)) {
            plan_.targets.push_back(
                {"depth", {TextureKind::d2, Format::depth32f, script.size.x, script.size.y}});
            first.depth = depth_target;
            first.clear_depth = 1;
        }
        plan_.steps.emplace_back(first);
    }

    Plan run() {
        for (const Command& command : script_.commands) follow(command);
        if (plan_.draws.empty()) {
            const Location where{script_.file};
            Draw draw{.where = where, .bindings = inputs_.for_arrays(where)};
            add_draw(std::move(draw), fitting_.back());
        }
        return std::move(plan_);
    }

private:
    static constexpr std::size_t depth_target = 1;

    void follow(const Command& command) {
        const auto value = [&](std::size_t index) { return static_cast<float>(command.numbers[index]); };
        const auto unit = [&](std::size_t index) { return std::fmin(std::fmax(value(index), 0.0F), 1.0F); };
        switch (command.verb) {
            case Verb::clear_color: clear_color_ = {unit(0), unit(1), unit(2), unit(3)}; break;
            case Verb::clear_depth: clear_depth_ = unit(0); break;
            case Verb::clear: return clear(command.where);
            case Verb::draw_rect: return draw_rectangle(command);
            case Verb::draw_arrays: return draw_arrays(command);
            case Verb::probe_pixel:
            case Verb::probe_rect:
            case Verb::probe_all:
            case Verb::probe_depth: return probe(command);
            case Verb::tolerance: tolerance_ = {unit(0), unit(1), unit(2), unit(3)}; break;
            case Verb::enable:
            case Verb::disable:
                return set_switch(command.words[0], command.verb == Verb::enable, command.where);
            case Verb::depth_function:
                state_.depth_function = comparison_named(command.words[0], command.where);
                break;
            case Verb::polygon_mode:
                state_.polygon_mode = named<PolygonMode>({{"GL_FILL", PolygonMode::fill},
                                                          {"GL_LINE", PolygonMode::line},
                                                          {"GL_POINT", PolygonMode::point}},
                                                         command.words[0], command.where);
                break;
            case Verb::provoking_vertex:
                state_.first_vertex_provokes =
                    named<bool>({{"first", true}, {"last", false}}, command.words[0], command.where);
                break;
            case Verb::outer_levels: levels_.outer = {value(0), value(1), value(2), value(3)}; break;
            case Verb::inner_levels: levels_.inner = {value(0), value(1)}; break;
            case Verb::patch_vertices: patch_vertices_ = command.whole(0, 1, 32); break;
            case Verb::link_error:
            case Verb::nothing: break;
            default: inputs_.apply(command);
        }
    }

    void set_switch(const std::string& name, bool on, const Location& where) {
        for (int plane = 0; plane < 8; ++plane)
            if (name == fmt::format("GL_CLIP_PLANE{}", plane) ||
                name == fmt::format("GL_CLIP_DISTANCE{}", plane)) {
                state_.clip_planes =
                    on ? state_.clip_planes | 1U << plane : state_.clip_planes & ~(1U << plane);
                return;
            }
        *named<bool*>({{"GL_PROGRAM_POINT_SIZE", &state_.program_point_size},
                       {"GL_VERTEX_PROGRAM_POINT_SIZE", &state_.program_point_size},
                       {"GL_DEPTH_TEST", &state_.depth_test},
                       {"GL_DEPTH_CLAMP", &state_.depth_clamp}},
                      name, where) = on;
    }

    /// Moves the probes so far to copies of what they saw, since the picture is about to change.
    void keep_probed_pictures(const Location& where) {
        std::map<std::size_t, std::size_t> copies;
        for (; kept_probes_ < plan_.probes.size(); ++kept_probes_) {
            Probe& probe = plan_.probes[kept_probes_];
            if (copies.emplace(probe.target, plan_.targets.size()).second) {
                Target copy = plan_.targets[probe.target];
                copy.name += fmt::format("-at-line-{}", probe.where.line);
                plan_.steps.emplace_back(Copy{probe.target, plan_.targets.size()});
                plan_.targets.push_back(std::move(copy));
            }
            probe.target = copies[probe.target];
        }
        if (plan_.targets.size() * 4 * script_.size.x * script_.size.y > limits::texture_bytes)
            refuse("past-limit", where,
                   fmt::format("the probed pictures take more than {} bytes", limits::texture_bytes));
    }

    Pass& next_pass() {
        const Pass& first = std::get<Pass>(plan_.steps.front());
        plan_.steps.emplace_back(Pass{first.name, first.colors, first.depth});
        return std::get<Pass>(plan_.steps.back());
    }

    /// Only what has been given a clear value is cleared.
    void clear(const Location& where) {
        keep_probed_pictures(where);
        Pass* last = std::get_if<Pass>(&plan_.steps.back());
        Pass& pass = last != nullptr && last->draws.empty() ? *last : next_pass();
        if (clear_color_) pass.clear_color = plan_.clear = *clear_color_;
        if (clear_depth_) pass.clear_depth = clear_depth_;
    }

    void add_draw(Draw draw, const std::string& mode) {
        draw.topology = named(drawing_modes(), mode, draw.where);
        if (std::ranges::count(fitting_, mode) == 0) {
            refuse("wrong-topology", draw.where, fmt::format("the program cannot take {}", mode),
                   fmt::format("It takes {}.", fmt::join(fitting_, ", ")));
        }
        vertices_ += std::size_t{draw.count} * draw.instances;
        if (plan_.draws.size() >= limits::draws || vertices_ > limits::vertices_per_frame)
            refuse("past-limit", draw.where,
                   fmt::format("the limits are {} draws and {} vertices in all", limits::draws,
                               limits::vertices_per_frame));

        // A draw of no vertices changes nothing that a probe saw.
        if (draw.count > 0) keep_probed_pictures(draw.where);
        Pass* last = std::get_if<Pass>(&plan_.steps.back());
        (last != nullptr ? *last : next_pass()).draws.push_back(plan_.draws.size());
        draw.name = fmt::format("draw {}", plan_.draws.size() + 1);
        draw.state = state_;
        draw.default_levels = levels_;
        plan_.draws.push_back(std::move(draw));
    }

    void draw_rectangle(const Command& command) {
        const bool instanced = command.says("instanced");
        const auto at = [&](std::size_t index) {
            return static_cast<float>(command.numbers[index + (instanced ? 1 : 0)]);
        };
        glm::vec2 corner{at(0), at(1)};
        glm::vec2 extent{at(2), at(3)};
        if (command.says("ortho")) {
            corner = corner / glm::vec2(script_.size) * 2.0F - 1.0F;
            extent = extent / glm::vec2(script_.size) * 2.0F;
        }
        Draw draw{.where = command.where, .patch_vertices = 4, .count = 4};
        draw.bindings = inputs_.for_rectangle(
            strip_corners(corner.x, corner.y, extent.x, extent.y),
            command.says("tex") ? strip_corners(at(4), at(5), at(6), at(7)) : std::vector<double>(),
            command.where);
        if (instanced) draw.instances = command.whole(0, 0, limits::instances);
        add_draw(std::move(draw), command.says("patch") ? "GL_PATCHES" : "GL_TRIANGLE_STRIP");
    }

    void draw_arrays(const Command& command) {
        Draw draw{.where = command.where,
                  .bindings = inputs_.for_arrays(command.where),
                  .patch_vertices = patch_vertices_};
        draw.first = command.whole(0, 0, limits::vertices);
        draw.count = command.whole(1, 0, limits::vertices);
        if (command.says("instanced")) draw.instances = command.whole(2, 0, limits::instances);
        if (!script_.columns.empty()) {
            const std::size_t rows = script_.columns[0].values.size() / script_.columns[0].rows;
            if (draw.first + draw.count > rows)
                refuse("out-of-range", command.where, fmt::format("[vertex data] has only {} rows", rows));
        }
        add_draw(std::move(draw), command.words[0]);
    }

    /// The probe's x, y, width and height in pixels, from the bottom left.
    [[nodiscard]] std::array<int, 4> probed_area(const Command& command) const {
        std::array<int, 4> area{0, 0, script_.size.x, script_.size.y};
        if (command.verb == Verb::probe_all) return area;

        const bool single = command.verb != Verb::probe_rect;
        Command scaled = command;
        for (int index = 0; index < (single ? 2 : 4); ++index) {
            const int side = script_.size[index % 2];
            double& number = scaled.numbers[index];
            if (command.says("relative")) number = static_cast<float>(number) * static_cast<float>(side);
            if (command.says("relative") && single) number = std::min(number, side - 1.0);
            number = std::trunc(number);
            area.at(index) = index < 2 ? scaled.whole(index, 0, side - 1)
                                       : scaled.whole(index, 1, side - area.at(index - 2));
        }
        if (single) area[2] = area[3] = 1;
        return area;
    }

    void probe(const Command& command) {
        const auto [x, y, width, height] = probed_area(command);
        const bool depth = command.verb == Verb::probe_depth;
        const int channels = depth ? 1 : command.says("rgba") ? 4 : 3;
        Probe probe{command.where, depth ? depth_target : 0, x, script_.size.y - y - height, width, height};
        for (auto number = command.numbers.end() - channels; number != command.numbers.end(); ++number)
            probe.color.push_back(static_cast<float>(*number));
        // A probe has one tolerance, and the strictest lets nothing wrong pass.
        probe.tolerance =
            depth ? 0.01F : *std::min_element(tolerance_.begin(), tolerance_.begin() + channels);

        if (command.verb == Verb::probe_rect || command.verb == Verb::probe_all) {
            // shader_runner compares an area in bytes: the colour rounded down, the tolerance rounded up.
            for (float& channel : probe.color) channel = std::trunc(channel * 255) / 255;
            probe.tolerance = (std::ceil(probe.tolerance * 255) + 0.25F) / 255;
        }
        plan_.targets[probe.target].compared = true;
        plan_.probes.push_back(std::move(probe));
    }

    const Script& script_;
    std::vector<std::string> fitting_;
    Plan plan_;
    Inputs inputs_;
    DrawState state_;
    std::optional<std::array<float, 4>> clear_color_;
    std::optional<float> clear_depth_;
    std::array<float, 4> tolerance_{0.01F, 0.01F, 0.01F, 0.01F};
    int patch_vertices_ = 3;
    TessLevels levels_;
    std::size_t kept_probes_ = 0;
    std::size_t vertices_ = 0;
};

}  // namespace

Plan run_script(const Script& script, const std::shared_ptr<const Program>& program) {
    return ScriptRunner(script, program).run();
}

}  // namespace gsplay::piglit
