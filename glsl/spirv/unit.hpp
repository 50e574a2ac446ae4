#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/shader/program.hpp"
#include "glsl/spirv/module.hpp"
#include "glsl/text/outline.hpp"

namespace gsplay::glsl {

/// Where a stage came from.
struct StageText {
    std::vector<ShaderSource> files{};
    Outline outline{};
    int mesa_release = 0;  ///< Of the OpenGL driver that it was read for.
};

/// One stage of a program, with all its files compiled into one module.
struct Unit {
    Stage stage;
    Spirv module;
    std::shared_ptr<const StageText> text;

    [[nodiscard]] Declaration declaration(const std::string& name) const { return text->outline.find(name); }
    [[nodiscard]] Location where(const Declaration& declaration) const {
        return text->files.at(declaration.file).locate(declaration.line);
    }
    [[nodiscard]] Location where(const std::string& name) const { return where(declaration(name)); }
    /// In a `.spv` file with debug information, that is in the source that it was compiled from.
    [[nodiscard]] Location where(const Instruction& instruction) const;
};

/// A program's stages, in pipeline order.
using Units = std::vector<Unit>;

constexpr spv::ExecutionModel model_of(Stage stage) {
    switch (stage) {
        case Stage::vertex: return spv::ExecutionModelVertex;
        case Stage::tess_control: return spv::ExecutionModelTessellationControl;
        case Stage::tess_evaluation: return spv::ExecutionModelTessellationEvaluation;
        case Stage::geometry: return spv::ExecutionModelGeometry;
        case Stage::mesh: return spv::ExecutionModelMeshEXT;
        case Stage::compute: return spv::ExecutionModelGLCompute;
        case Stage::fragment: break;
    }
    return spv::ExecutionModelFragment;
}

/// Does work on a stage, and gives a refusal that names no file the stage's own.
template <typename Work>
auto in_file(const ShaderSource& file, const Work& work) {
    try {
        return work();
    } catch (Refusal& refusal) {
        Location& where = refusal.diagnostic.where;
        if (where.file.empty()) where = file.locate(where.line);
        throw;
    }
}

}  // namespace gsplay::glsl
