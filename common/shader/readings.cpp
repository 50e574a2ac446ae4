#include "common/shader/readings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

namespace gsplay {
namespace {

/// Whether the driver's type is the declared one, or that array cut short after the last element in use.
bool fits(ValueType active, const ValueType& declared) {
    if (active.array_size > 0 && active.array_size < declared.array_size)
        active.array_size = declared.array_size;
    return active == declared;
}

/// GLSL leaves the precision of built-in functions open, and Mesa's `asin` is good to only 3 or 4 digits.
/// That does not take one whole number to another.
bool same_number(double a, double b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) return true;
    const double size = std::min(std::abs(a), std::abs(b));
    const bool are_whole = a == std::trunc(a) && b == std::trunc(b) && size < 0x1p16;
    return !are_whole && std::abs(a - b) <= std::max(size, 1.0) / 1000;
}

std::string described(const Uniform& uniform) {
    return name_of(uniform.type) + (uniform.block.empty() ? "" : " in the block " + uniform.block);
}

std::string described(const Varying& varying) {
    return varying.type.rows == 0 ? "active" : name_of(varying.type);
}

std::string described(const Sampler& sampler) {
    constexpr std::array shapes{"1D",      "2D",      "3D",        "Cube",  "2DRect",
                                "1DArray", "2DArray", "CubeArray", "Buffer"};
    std::string shape = shapes.at(static_cast<std::size_t>(sampler.kind));
    if (sampler.multisampled) shape.insert(2, "MS");
    return fmt::format("{}sampler{}{} at binding {}",
                       sampler.scalar == Scalar::real ? "" : name_of({sampler.scalar}).substr(0, 1), shape,
                       sampler.shadow ? "Shadow" : "", sampler.binding.value_or(0));
}

std::string described(const GeometryLayout& layout) {
    return fmt::format("{} to {} with max_vertices = {}", name_of(layout.input), name_of(layout.output),
                       layout.max_vertices);
}

/// "lamps" for "lamps[1].shadow".
std::string variable_of(const std::string& name) {
    return name.substr(0, name.find_first_of("[."));
}

class ReadingJoiner {
public:
    ReadingJoiner(const ProgramSource& source, Diagnostics& diagnostics)
        : source_(source), diagnostics_(diagnostics) {}

    void uniforms(std::vector<Uniform>& ours, const std::vector<Uniform>& drivers) {
        match(ours, drivers, "uniform", std::nullopt, [&](Uniform& declared, const Uniform& active) {
            if (!fits(active.type, declared.type) || active.block != declared.block) return false;
            declared.layout = active.layout;
            if (!active.initialiser.empty() || !declared.initialiser.empty()) initialiser(declared, active);
            return true;
        });
    }

    /// A driver may keep all of an array or struct for the sake of one part.
    void samplers(std::vector<Sampler>& ours, const std::vector<Sampler>& drivers) {
        std::set<std::string> partly_read;
        for (const Sampler& declared : ours)
            if (declared.read) partly_read.insert(variable_of(declared.name));
        match(ours, drivers, "sampler", std::nullopt, [&](Sampler& declared, const Sampler& active) {
            declared.read = declared.read || !partly_read.contains(variable_of(declared.name));
            return described(declared) == described(active);
        });
    }

    /// A type with no rows is one that the driver does not tell.
    void varyings(std::vector<Varying>& ours, const std::vector<Varying>& drivers, const char* kind,
                  Stage stage) {
        match(ours, drivers, kind, stage, [&](Varying& declared, const Varying& active) {
            declared.used = true;
            if (declared.location)
                agree(declared.where, fmt::format("the location of '{}'", declared.name),
                      active.location.value_or(-1), *declared.location);
            return active.type.rows == 0 || fits(active.type, declared.type);
        });
    }

    void primitives(const ProgramInterface& ours, const ProgramInterface& drivers) {
        if (ours.geometry && drivers.geometry)
            agree(ours.geometry->output_where, "the geometry shader's layout", described(*drivers.geometry),
                  described(*ours.geometry));
        if (ours.tessellated && drivers.tessellated)
            agree(file_of(Stage::tess_evaluation), "what tessellation makes", name_of(*drivers.tessellated),
                  name_of(*ours.tessellated));
    }

    /// A driver may drop a write that can never happen.
    void built_in_outputs(ProgramInterface& ours, const ProgramInterface& drivers) {
        if (ours.last_vertex_stage() == nullptr) return;
        const Location where = file_of(ours.last_vertex_stage()->stage);
        if (drivers.writes_point_size && !ours.writes_point_size)
            diagnostics_.add(disagreement(where, "'gl_PointSize'", "written", "never written"));
        if (drivers.clip_distances > ours.clip_distances)
            agree(where, "the length of 'gl_ClipDistance'", drivers.clip_distances, ours.clip_distances);
        ours.writes_point_size = drivers.writes_point_size;
        ours.clip_distances = drivers.clip_distances;
    }

private:
    /// The stage's file, or else the first.
    [[nodiscard]] Location file_of(std::optional<Stage> stage) const {
        const auto found = std::ranges::find(source_.shaders, stage, &ShaderSource::stage);
        return {(found != source_.shaders.end() ? *found : source_.shaders.front()).file};
    }

    template <typename Value>
    void agree(const Location& where, std::string_view subject, const Value& drivers, const Value& ours) {
        if (drivers != ours)
            diagnostics_.add(disagreement(where, subject, fmt::to_string(drivers), fmt::to_string(ours)));
    }

    /// Every active variable must be declared. `join` says whether the two have the same type.
    template <typename Variable, typename Join>
    void match(std::vector<Variable>& ours, const std::vector<Variable>& drivers, const char* kind,
               std::optional<Stage> stage, const Join& join) {
        std::map<std::string_view, Variable*> by_name;
        for (Variable& declared : ours) by_name[declared.name] = &declared;
        for (const Variable& active : drivers) {
            Variable* const declared = by_name[active.name];
            if (declared != nullptr && join(*declared, active)) continue;
            diagnostics_.add(disagreement(declared != nullptr ? declared->where : file_of(stage),
                                          fmt::format("the {} '{}'", kind, active.name), described(active),
                                          declared != nullptr ? described(*declared) : "not declared"));
        }
    }

    void initialiser(Uniform& declared, const Uniform& active) {
        declared.initialiser.resize(declared.type.components());
        const int per_element = active.type.rows * active.type.columns;
        bool reported = false;
        for (int i = 0; i < active.type.components(); ++i) {
            const double drivers = active.initialiser.empty() ? 0 : active.initialiser[i];
            const double ours = std::exchange(declared.initialiser[i], drivers);
            if (reported || (is_real(active.type.scalar) ? same_number(drivers, ours) : drivers == ours))
                continue;
            reported = true;
            std::string part = active.name;
            if (active.type.array_size > 0) part += fmt::format("[{}]", i / per_element);
            if (active.type.columns > 1) part += fmt::format("[{}]", i % per_element / active.type.rows);
            if (active.type.rows > 1) part += fmt::format("[{}]", i % active.type.rows);
            Diagnostic error = disagreement(declared.where, fmt::format("the initial value of '{}'", part),
                                            fmt::format("{:.10g}", drivers), fmt::format("{:.10g}", ours));
            if (drivers == 0)
                error.remedy =
                    "NVIDIA's OpenGL leaves a uniform at zero if it cannot work out its initialiser. Write "
                    "the value as numbers, or make it a const. --api gl draws by the driver's reading.";
            diagnostics_.add(std::move(error));
        }
    }

    const ProgramSource& source_;
    Diagnostics& diagnostics_;
};

}  // namespace

Diagnostic disagreement(Location where, std::string_view subject, std::string_view drivers,
                        std::string_view ours) {
    return {
        readings_disagree, std::move(where),
        fmt::format(
            "the two compilers disagree: {} is {} to OpenGL's driver, and {} to gsplay's compiler for Vulkan",
            subject, drivers, ours),
        "Write it more plainly, such as with numbers or without the #if. --api gl draws by the driver's "
        "reading."};
}

ProgramInterface joined_readings(ProgramInterface ours, const ProgramInterface& drivers,
                                 const ProgramSource& source, Diagnostics& diagnostics) {
    ReadingJoiner joiner(source, diagnostics);
    joiner.uniforms(ours.uniforms, drivers.uniforms);
    joiner.samplers(ours.samplers, drivers.samplers);
    for (StageInterface& stage : ours.stages) {
        const StageInterface* const active = drivers.find(stage.stage);
        if (active == nullptr) continue;
        joiner.varyings(stage.inputs, active->inputs, "input", stage.stage);
        joiner.varyings(stage.outputs, active->outputs, "output", stage.stage);
    }
    joiner.primitives(ours, drivers);
    joiner.built_in_outputs(ours, drivers);
    return ours;
}

}  // namespace gsplay
