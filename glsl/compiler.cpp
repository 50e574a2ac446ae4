#include "glsl/compiler.hpp"

#include <charconv>
#include <limits>
#include <tuple>

#include "glsl/front_end.hpp"
#include "glsl/lru_cache.hpp"
#include "glsl/passes/passes.hpp"
#include "glsl/program.hpp"
#include "glsl/reflect/checks.hpp"
#include "glsl/reflect/specialisation.hpp"

namespace gsplay::glsl {
namespace {

using SharedDriver = std::shared_ptr<const OpenGlDriver>;

/// "gl_MaxDrawBuffers" for "GL_MAX_DRAW_BUFFERS".
std::string constant_for(std::string_view limit) {
    std::string name = "gl_";
    for (std::size_t i = name.size(); i < limit.size(); ++i)
        if (limit[i] != '_') name += limit[i - 1] == '_' ? limit[i] : static_cast<char>(limit[i] | 0x20);
    return name;
}

/// Turns all that the work throws about the program into diagnostics from Vulkan.
template <typename Work>
auto with_diagnostics(const ProgramSource& source, Diagnostics& diagnostics, const Work& work) {
    Diagnostics found;
    decltype(work(found)) result{};
    const Location program{source.shaders.empty() ? std::filesystem::path() : source.shaders[0].file};
    try {
        result = work(found);
    } catch (Refusal& refusal) {
        if (refusal.diagnostic.where.file.empty()) refusal.diagnostic.where = program;
        found.add(refusal.diagnostic);
    } catch (const std::out_of_range& surprise) {
        found.error(
            "shader-unsupported", program,
            std::string("the program's SPIR-V has a form that gsplay cannot follow: ") + surprise.what());
    }
    for (Diagnostic diagnostic : found.all()) {
        diagnostic.reporter = "Vulkan";
        diagnostics.add(std::move(diagnostic));
    }
    return result;
}

}  // namespace

struct Compiler::State {
    /// Files, whether they are ported, and the driver that they are read for.
    using Sources = std::tuple<std::vector<ShaderSource>, bool, SharedDriver>;
    using Variant = std::tuple<std::shared_ptr<const Linked>, Options, std::vector<std::string>,
                               std::optional<Instrumentation>>;

    std::mutex mutex;
    SharedDriver driver = std::make_shared<OpenGlDriver>();
    LruCache<Sources, Unit> stages{64};
    LruCache<std::pair<ProgramSource, SharedDriver>, Linked> programs{32};
    LruCache<Variant, Compiled> variants{32};

    SharedDriver current_driver() {
        const std::scoped_lock lock(mutex);
        return driver;
    }

    std::shared_ptr<const Unit> stage(const std::vector<ShaderSource>& files, bool ported,
                                      const SharedDriver& reference, Diagnostics& diagnostics) {
        return stages.find_or_make({files, ported, reference}, [&] {
            return in_file(files[0], [&]() -> std::shared_ptr<const Unit> {
                std::optional<Unit> unit = ported ? read_ported_stage(files, diagnostics)
                                                  : read_opengl_stage(files, *reference, diagnostics);
                if (!unit) return nullptr;
                check_features(*unit, ported);
                return std::make_shared<Unit>(std::move(*unit));
            });
        });
    }

    std::shared_ptr<const Linked> program(const ProgramSource& source, Diagnostics& diagnostics) {
        const SharedDriver reference = current_driver();
        ProgramSource uncaptured = source;
        uncaptured.captured.clear();
        uncaptured.instrumentation.reset();
        return programs.find_or_make(
            {std::move(uncaptured), reference}, [&]() -> std::shared_ptr<const Linked> {
                std::map<Stage, std::vector<ShaderSource>> by_stage;
                for (const ShaderSource& shader : source.shaders) by_stage[shader.stage].push_back(shader);
                if (by_stage.empty()) refuse("shader-link", {}, "the program has no shaders");
                Units units;
                for (const auto& files : by_stage)
                    if (const auto unit = stage(files.second, source.ported, reference, diagnostics))
                        units.push_back(*unit);
                if (units.size() < by_stage.size()) return nullptr;
                for (Unit& unit : units)
                    if (source.ported)
                        in_file(unit.text->files[0], [&] { specialise_port(unit.module, source); });
                    else
                        bind_locations(unit, source.locations);
                return std::make_shared<Linked>(link(std::move(units), source.ported));
            });
    }
};

Compiler::Compiler() : state_(std::make_unique<State>()) {}
Compiler::~Compiler() = default;

void Compiler::set_opengl_driver(std::string_view version,
                                 const std::map<std::string, std::int64_t>& limits) {
    OpenGlDriver driver{.mesa_release = mesa_release(version)};
    for (const auto& [name, value] : limits)
        driver.limits.emplace(constant_for(name), static_cast<int>(value));
    const std::scoped_lock lock(state_->mutex);
    state_->driver = std::make_shared<OpenGlDriver>(std::move(driver));
}

int mesa_release(std::string_view version) {
    constexpr std::string_view mesa = "Mesa ";
    const std::size_t found = version.rfind(mesa);
    if (found == std::string_view::npos) return 0;
    int release = std::numeric_limits<int>::max();
    std::from_chars(version.data() + found + mesa.size(), version.data() + version.size(), release);
    return release;
}

std::optional<ProgramInterface> Compiler::inspect(const ProgramSource& source, Diagnostics& diagnostics) {
    const auto program = with_diagnostics(source, diagnostics,
                                          [&](Diagnostics& found) { return state_->program(source, found); });
    if (!program) return std::nullopt;
    return program->interface;
}

std::shared_ptr<const Compiled> Compiler::compile(const ProgramSource& source, const Options& options,
                                                  Diagnostics& diagnostics) {
    return with_diagnostics(source, diagnostics, [&](Diagnostics& found) -> std::shared_ptr<const Compiled> {
        const std::shared_ptr<const Linked> program = state_->program(source, found);
        if (!program) return nullptr;
        const Options relevant = options_that_matter(*program, options);
        return state_->variants.find_or_make(
            {program, relevant, source.captured, source.instrumentation}, [&] {
                return std::make_shared<Compiled>(
                    compile_for_draw(*program, relevant, source.captured, source.instrumentation));
            });
    });
}

}  // namespace gsplay::glsl
