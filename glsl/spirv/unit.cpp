#include "glsl/spirv/unit.hpp"

#include <algorithm>

namespace gsplay::glsl {

Location Unit::where(const Instruction& instruction) const {
    const ShaderSource& first = text->files[0];
    if (first.spirv.empty())
        return where(instruction.file < text->files.size() ? Declaration{instruction.file, instruction.line}
                                                           : Declaration{});
    const auto name = std::ranges::find(module.sources, instruction.file, &Instruction::id);
    if (instruction.line == 0 || name == module.sources.end() || name->op != spv::OpString)
        return {first.file};
    const std::string recorded = string_at(name->operands, 0);
    const std::filesystem::path source(std::u8string(recorded.begin(), recorded.end()));
    // The name is as the compiler was given it, in a folder that is not recorded.
    for (const std::filesystem::path& each : {source, source.filename()})
        if (std::error_code ignored; std::filesystem::exists(first.file.parent_path() / each, ignored))
            return {first.file.parent_path() / each, instruction.line};
    return {source, instruction.line};
}

}  // namespace gsplay::glsl
