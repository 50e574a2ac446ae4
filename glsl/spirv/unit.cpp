#include "glsl/spirv/unit.hpp"

#include <algorithm>

namespace gsplay::glsl {
namespace {

/// From the source text that `glslc -g` embeds, which may start with remarks and `#line 1`.
std::string embedded_line(const Spirv& module, const Instruction& instruction) {
    for (const Instruction& each : module.sources) {
        if (each.op != spv::OpSource || each.operands.size() < 4 || each[2] != instruction.file) continue;
        constexpr std::string_view start = "#line 1\n";
        const std::string text = string_at(each.operands, 3);
        const std::size_t mark =
            text.starts_with("// OpModuleProcessed") ? text.find(start) : std::string::npos;
        return ShaderSource{.text = text.substr(mark == std::string::npos ? 0 : mark + start.size())}
            .locate(instruction.line)
            .text;
    }
    return {};
}

}  // namespace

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
            return {first.file.parent_path() / each, instruction.line, embedded_line(module, instruction)};
    return {source, instruction.line, embedded_line(module, instruction)};
}

}  // namespace gsplay::glsl
