#include "glsl/trace/lines.hpp"

#include <algorithm>
#include <cctype>
#include <map>

namespace gsplay::glsl {
namespace {

/// The lines of a text, from index 1 on, without white space and `//` comments.
std::vector<std::string> packed_lines(std::string_view text) {
    std::vector<std::string> lines(2);
    for (const char letter : text) {
        if (letter == '\n')
            lines.emplace_back();
        else if (std::isspace(static_cast<unsigned char>(letter)) == 0)
            lines.back() += letter;
    }
    for (std::string& line : lines) line.erase(std::min(line.find("//"), line.size()));
    return lines;
}

void mend_plain_tests(const Unit& unit, const std::vector<std::vector<std::string>>& files,
                      std::vector<Instruction>& body) {
    std::size_t reached = 0;  // The last line that the function has come to.
    for (std::size_t i = 0; i + 2 < body.size(); ++i) {
        const Instruction& load = body[i];
        if (load.op == spv::OpLabel || load.op == spv::OpVariable || load.op == spv::OpFunctionParameter ||
            load.file >= files.size())
            continue;
        reached = std::max<std::size_t>(reached, load.line);
        if (load.op != spv::OpLoad || body[i + 1].op != spv::OpSelectionMerge || body[i + 2][0] != load.id ||
            unit.module.name(load[0]).empty())
            continue;
        const std::string test =
            (body[i + 2].op == spv::OpSwitch ? "switch(" : "if(") + unit.module.name(load[0]) + ")";
        const std::string choice = unit.module.name(load[0]) + '?';
        const std::vector<std::string>& lines = files[load.file];
        for (std::size_t line = reached; line < lines.size(); ++line) {
            if (lines[line].find(choice) != std::string::npos) break;
            if (lines[line].find(test) == std::string::npos) continue;
            const int inherited = load.line;
            for (std::size_t k = i; k < body.size() && body[k].line == inherited; ++k)
                body[k].line = static_cast<int>(line);
            reached = line;
            break;
        }
    }
}

void mend_joins(const Spirv& module, std::vector<Instruction>& body) {
    std::map<Id, int> starts;  // The line of each selection, by its merge block.
    for (std::size_t i = 0; i + 1 < body.size(); ++i) {
        if (body[i].op == spv::OpSelectionMerge) starts[body[i][0]] = body[i].line;
        const Instruction& next = body[i + 1];
        const bool gives_value =
            next.op == spv::OpPhi || (next.op == spv::OpLoad && module.name(next[0]).empty());
        if (body[i].op != spv::OpLabel || !starts.contains(body[i].id) || !gives_value) continue;
        const int inherited = body[i].line;
        const int start = starts[body[i].id];
        for (std::size_t k = i; k < body.size() && body[k].line == inherited; ++k) body[k].line = start;
    }
}

}  // namespace

void mend_lines(Unit& unit) {
    std::vector<std::vector<std::string>> files;
    for (const ShaderSource& file : unit.text->files) files.push_back(packed_lines(file.text));
    for (Function& function : unit.module.functions) {
        mend_plain_tests(unit, files, function.body);
        mend_joins(unit.module, function.body);
    }
}

}  // namespace gsplay::glsl
