// Reads and writes the words of a module.

#include <algorithm>
#include <charconv>
#include <spirv-tools/libspirv.hpp>
#include <unordered_set>

#include "common/base/diagnostic.hpp"
#include "glsl/spirv/module.hpp"

namespace gsplay::glsl {
namespace {

constexpr std::size_t header_words = 5;
constexpr Id largest_bound = 0x3fffff;

[[noreturn]] void refuse_binary(const std::string& cause) {
    refuse("invalid-spirv", {}, cause);
}

spv_result_t collect_instruction(void* list, const spv_parsed_instruction_t* parsed) {
    const int first = 1 + (parsed->type_id != 0 ? 1 : 0) + (parsed->result_id != 0 ? 1 : 0);
    static_cast<std::vector<Instruction>*>(list)->push_back(
        {static_cast<spv::Op>(parsed->opcode), parsed->type_id, parsed->result_id,
         Operands(parsed->words + first, parsed->words + parsed->num_words)});
    return SPV_SUCCESS;
}

std::vector<Instruction> split_instructions(std::span<const std::uint32_t> words) {
    static const spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
    std::vector<Instruction> list;
    if (spvBinaryParse(context.CContext(), &list, words.data(), words.size(), nullptr, collect_instruction,
                       nullptr) != SPV_SUCCESS)
        refuse_binary("the SPIR-V is cut short or damaged");
    return list;
}

/// Moves what `OpLine` says into the instructions. The front end names each file by its number; any other
/// file goes by the id of its name.
void apply_lines(std::vector<Instruction>& list) {
    std::map<Id, std::uint32_t> files;
    std::uint32_t file = 0;
    int line = 0;
    for (Instruction& instruction : list) {
        if (instruction.op == spv::OpString) {
            const std::string text = string_at(instruction.operands, 0);
            const char* const end = text.data() + text.size();
            if (std::from_chars(text.data(), end, files[instruction.id]).ptr != end)
                files[instruction.id] = instruction.id;
        } else if (instruction.op == spv::OpLine) {
            file = files[instruction[0]];
            line = static_cast<int>(instruction[1]);
        }
        instruction.file = file;
        instruction.line = line;
    }
    std::erase_if(list, [](const Instruction& i) { return i.op == spv::OpLine || i.op == spv::OpNoLine; });
}

void write_instruction(std::vector<std::uint32_t>& words, const Instruction& instruction) {
    const std::size_t start = words.size();
    words.push_back(instruction.op);
    if (instruction.type != 0) words.push_back(instruction.type);
    if (instruction.id != 0) words.push_back(instruction.id);
    words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
    if (words.size() - start > 0xffff)
        refuse("past-limit", {}, "an array of more than 65,532 elements is copied whole");
    words[start] |= static_cast<std::uint32_t>(words.size() - start) << spv::WordCountShift;
}

Operands operands_for(std::pair<Id, int> target) {
    if (target.second == no_member) return {target.first};
    return {target.first, static_cast<std::uint32_t>(target.second)};
}

}  // namespace

Operands with_string(Operands operands, std::string_view text) {
    const std::size_t first = operands.size();
    operands.resize(first + text.size() / 4 + 1);
    for (std::size_t i = 0; i < text.size(); ++i)
        operands[first + i / 4] |= std::uint32_t{static_cast<unsigned char>(text[i])} << (i % 4 * 8);
    return operands;
}

std::string string_at(const Operands& operands, std::size_t first) {
    std::string text;
    for (std::size_t i = first * 4; i < operands.size() * 4; ++i) {
        const auto letter = static_cast<char>(operands[i / 4] >> (i % 4 * 8));
        if (letter == 0) break;
        text += letter;
    }
    return text;
}

Spirv::Spirv(std::span<const std::uint32_t> words, spv::ExecutionModel model) {
    if (words.size() < header_words || words[0] != spv::MagicNumber)
        refuse_binary("the file does not start as SPIR-V does");
    version = words[1];
    generator_ = words[2];
    bound_ = words[3];
    if (bound_ > largest_bound) refuse_binary("the SPIR-V has more ids than Vulkan allows");

    std::vector<Instruction> list = split_instructions(words);
    apply_lines(list);
    for (Instruction& instruction : list) take(std::move(instruction), model);
    if (std::ranges::none_of(functions, [&](const Function& f) { return f.head.id == entry.function; }))
        refuse_binary("the SPIR-V has no entry point for this stage");
    remove_uncalled_functions();
}

void Spirv::take(Instruction instruction, spv::ExecutionModel model) {
    const Operands& operands = instruction.operands;
    switch (instruction.op) {
        case spv::OpCapability: return capabilities.push_back(static_cast<spv::Capability>(instruction[0]));
        case spv::OpExtension:
        case spv::OpExtInstImport:
        case spv::OpMemoryModel: return preamble.push_back(std::move(instruction));
        case spv::OpEntryPoint:
            if (entry.function != 0 || instruction[0] != model) return;
            entry = {model, instruction[1], string_at(operands, 2)};
            for (std::size_t i = 3 + entry.name.size() / 4; i < operands.size(); ++i)
                entry.interface.push_back(operands[i]);
            return;
        case spv::OpExecutionMode:
        case spv::OpExecutionModeId:
            if (instruction[0] == entry.function) modes.push_back(std::move(instruction));
            return;
        case spv::OpString:
        case spv::OpSource:
        case spv::OpSourceContinued:
        case spv::OpSourceExtension: return sources.push_back(std::move(instruction));
        case spv::OpName: return set_name(instruction[0], string_at(operands, 1));
        case spv::OpMemberName:
            return set_name(instruction[0], string_at(operands, 2), static_cast<int>(instruction[1]));
        case spv::OpDecorate:
            decorations_[{instruction[0], no_member}].emplace_back(operands.begin() + 1, operands.end());
            return;
        case spv::OpMemberDecorate:
            decorations_[{instruction[0], instruction[1]}].emplace_back(operands.begin() + 2, operands.end());
            return;
        case spv::OpDecorateId:
        case spv::OpDecorateString:
        case spv::OpMemberDecorateString: return other_decorations_.push_back(std::move(instruction));
        case spv::OpDecorationGroup:
            refuse_binary("the SPIR-V has decoration groups: run spirv-opt --flatten-decorations on it");
        case spv::OpModuleProcessed:
        case spv::OpFunctionEnd: return;
        case spv::OpFunction: return functions.push_back({std::move(instruction)});
        default:
            if (functions.empty()) return take_definition(std::move(instruction));
            functions.back().body.push_back(std::move(instruction));
    }
}

void Spirv::take_definition(Instruction instruction) {
    if (instruction.op == spv::OpExtInst) return debug_info_.push_back(std::move(instruction));
    if (instruction.op == spv::OpVariable) {
        variables[instruction.id] = instruction;
        return;
    }
    if (instruction.op != spv::OpTypeStruct && !decorations_.contains({instruction.id, no_member})) {
        Operands key = instruction.operands;
        key.insert(key.end(), {instruction.type, instruction.op});
        interned_.emplace(std::move(key), instruction.id);
    }
    index_[instruction.id] = definitions_.size();
    definitions_.push_back(std::move(instruction));
}

std::vector<std::uint32_t> Spirv::words() const {
    std::unordered_set<Id> live;
    std::vector<std::uint32_t> code;
    const auto write_code = [&](const Instruction& instruction) {
        live.insert(instruction.id);
        write_instruction(code, instruction);
    };
    std::ranges::for_each(definitions_, write_code);
    for (const auto& variable : variables) write_code(variable.second);
    std::ranges::for_each(debug_info_, write_code);
    for (const Function& each : functions) {
        write_code(each.head);
        std::ranges::for_each(each.body, write_code);
        write_code({spv::OpFunctionEnd});
    }

    std::vector<std::uint32_t> out{spv::MagicNumber, version, generator_, bound_, 0};
    const auto write = [&](const Instruction& instruction) { write_instruction(out, instruction); };
    for (const std::uint32_t capability : capabilities) write({spv::OpCapability, 0, 0, {capability}});
    std::ranges::for_each(preamble, write);
    Operands entry_operands = with_string({entry.model, entry.function}, entry.name);
    entry_operands.insert(entry_operands.end(), entry.interface.begin(), entry.interface.end());
    write({spv::OpEntryPoint, 0, 0, entry_operands});
    std::ranges::for_each(modes, write);
    std::ranges::for_each(sources, write);
    for (const auto& [target, text] : names_) {
        if (!live.contains(target.first)) continue;
        write({target.second == no_member ? spv::OpName : spv::OpMemberName, 0, 0,
               with_string(operands_for(target), text)});
    }
    for (const auto& [target, list] : decorations_) {
        if (!live.contains(target.first)) continue;
        for (const Operands& values : list) {
            Operands operands = operands_for(target);
            operands.insert(operands.end(), values.begin(), values.end());
            write({target.second == no_member ? spv::OpDecorate : spv::OpMemberDecorate, 0, 0, operands});
        }
    }
    for (const Instruction& instruction : other_decorations_)
        if (live.contains(instruction[0])) write(instruction);
    out.insert(out.end(), code.begin(), code.end());
    return out;
}

std::optional<std::string> validation_fault(const std::vector<std::uint32_t>& words) {
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
    std::string fault;
    tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* text) {
        if (fault.empty()) fault = text;
    });
    if (tools.Validate(words)) return std::nullopt;
    return fault.substr(0, fault.find_last_not_of(" \n") + 1);
}

}  // namespace gsplay::glsl
