#include "tools/capture/uniforms.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <cstring>

#include "tools/capture/programs.hpp"

namespace gsplay::capture {
namespace {

/// What lies past the end is zero.
template <typename Number>
Number number_at(std::string_view bytes, std::size_t offset) {
    Number number{};
    if (offset + sizeof number <= bytes.size()) std::memcpy(&number, bytes.data() + offset, sizeof number);
    return number;
}

Value scalar_at(Enum scalar, std::string_view bytes, std::size_t offset) {
    switch (scalar) {
        case GL_FLOAT: return real(number_at<float>(bytes, offset));
        case GL_DOUBLE: return scene::number_value(number_at<double>(bytes, offset));
        case GL_INT: return whole(number_at<std::int32_t>(bytes, offset));
        case GL_UNSIGNED_INT: return whole(number_at<std::uint32_t>(bytes, offset));
        default: return flag(number_at<std::uint32_t>(bytes, offset) != 0);
    }
}

/// A list of `count`, or the only one alone.
template <typename Make>
Value several(int count, bool is_list, const Make& make) {
    if (!is_list) return make(0);
    Value list = scene::list_value({});
    for (int at = 0; at < count; ++at) list.items.push_back(make(at));
    return list;
}

Value uniform_value(const RecordedUniform& uniform, std::string_view bytes) {
    const VariableType& type = uniform.type;
    const std::size_t scalar_bytes = type.scalar == GL_DOUBLE ? 8 : 4;
    const bool by_rows = uniform.row_major && type.columns > 1;
    const std::size_t column_step = by_rows ? scalar_bytes : uniform.matrix_stride;
    const std::size_t row_step = by_rows ? uniform.matrix_stride : scalar_bytes;
    return several(type.array_size, type.array_size > 0, [&](int element) {
        return several(type.columns, type.columns > 1, [&](int column) {
            return several(type.rows, type.rows > 1, [&](int row) {
                return scalar_at(
                    type.scalar, bytes,
                    uniform.offset + element * uniform.array_stride + column * column_step + row * row_step);
            });
        });
    });
}

/// All that must agree between programs for one value to serve them.
std::map<std::string, std::string> types_by_name(const RecordedProgram& program, const RecordedDraw& draw) {
    std::map<std::string, std::string> types;
    for (const RecordedUniform& uniform : program.uniforms)
        types[uniform.name] = fmt::format("{} {} {} {}", uniform.type.scalar, uniform.type.rows,
                                          uniform.type.columns, uniform.type.array_size);
    for (std::size_t at = 0; at < draw.samplers.size(); ++at)
        types[program.samplers[at]] = fmt::format("{} {} {}", draw.samplers[at].kind,
                                                  draw.samplers[at].scalar, draw.samplers[at].shadow);
    return types;
}

/// The names that each program either has with one and the same type, or does not mention.
std::set<std::string> names_of_one_type(const RecordedFrame& frame, const std::vector<WrittenStep>& steps) {
    std::map<Index, std::map<std::string, std::string>> programs;
    std::map<std::string, std::string> types;
    for (const WrittenStep& step : steps)
        if (step.draw != nullptr && !programs.contains(step.draw->program)) {
            const auto& own = programs[step.draw->program] =
                types_by_name(frame.programs[step.draw->program], *step.draw);
            types.insert(own.begin(), own.end());
        }
    for (const auto& [program, own] : programs)
        std::erase_if(types, [&own = own, words = words_in(frame.programs[program])](const auto& entry) {
            const auto& [name, type] = entry;
            const auto found = own.find(name);
            return found != own.end() ? found->second != type
                                      : words.contains(name.substr(0, name.find_first_of(".[")));
        });
    std::set<std::string> names;
    for (const auto& entry : types) names.insert(entry.first);
    return names;
}

}  // namespace

UniformWriter::UniformWriter(const RecordedFrame& frame, Folder& folder)
    : frame_(frame), folder_(folder), draws_by_program_(frame.programs.size()) {
    for (const RecordedStep& step : frame.steps)
        if (const auto* const draw = std::get_if<RecordedDraw>(&step.action))
            ++draws_by_program_[draw->program];
}

void UniformWriter::write(const RecordedDraw& draw, Value& entry) {
    constexpr std::size_t most_bytes_by_name = 4096;
    constexpr std::size_t most_bytes_of_all_draws = 1 << 20;
    const RecordedProgram& program = frame_.programs[draw.program];
    Value blocks;
    for (std::size_t block = 0; block < draw.blocks.size(); ++block) {
        const std::size_t size = program.block_sizes[block];
        const std::string& name = program.blocks[block];
        // OpenGL names the members of an array of blocks once, for all of them.
        if (size <= most_bytes_by_name && size * draws_by_program_[draw.program] <= most_bytes_of_all_draws &&
            !name.ends_with(']'))
            continue;
        std::string& file = block_files_[draw.blocks[block]];
        const std::string& bytes = frame_.blobs[draw.blocks[block]];
        if (file.empty())
            file =
                folder_.add("buffers", name, "block", ".bin", bytes.empty() ? std::string(4, '\0') : bytes);
        blocks.set(name, {}).set("file", word(file));
    }
    Value uniforms;
    for (const RecordedUniform& uniform : program.uniforms) {
        if (uniform.block != none && blocks.find(program.blocks[uniform.block]) != nullptr) continue;
        uniforms.items.push_back(uniform_value(
            uniform, frame_.blobs[uniform.block == none ? draw.uniforms : draw.blocks[uniform.block]]));
        uniforms.items.back().key = uniform.name;
    }
    if (!uniforms.items.empty()) entry.set("uniforms", std::move(uniforms));
    if (!blocks.items.empty()) entry.set("blocks", std::move(blocks));
}

Value take_shared(const RecordedFrame& frame, std::string_view key, std::vector<WrittenStep>& steps) {
    const std::set<std::string> candidates = names_of_one_type(frame, steps);
    std::map<std::string, std::map<std::string, std::vector<Value*>>> uses;
    for (WrittenStep& step : steps)
        for (Value& table : step.entry.items)
            for (Value& member : table.key == key ? std::span(table.items) : std::span<Value>())
                if (candidates.contains(member.key)) uses[member.key][fingerprint(member)].push_back(&member);

    Value shared;
    for (const auto& [name, by_value] : uses) {
        const std::vector<Value*>& most = std::ranges::max_element(by_value, {}, [](const auto& entry) {
                                              return entry.second.size();
                                          })->second;
        if (most.size() < 2) continue;
        shared.items.push_back(*most.front());
        for (Value* const member : most) member->key.clear();
    }
    for (WrittenStep& step : steps) {
        for (Value& table : step.entry.items)
            if (table.key == key)
                std::erase_if(table.items, [](const Value& member) { return member.key.empty(); });
        std::erase_if(step.entry.items,
                      [&](const Value& table) { return table.key == key && table.items.empty(); });
    }
    return shared;
}

}  // namespace gsplay::capture
