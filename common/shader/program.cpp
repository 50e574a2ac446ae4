#include "common/shader/program.hpp"

#include <algorithm>
#include <array>

namespace gsplay {

std::string_view name_of(Stage stage) {
    constexpr std::array<std::string_view, 7> names{
        "vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment", "mesh",
        "compute"};
    return names.at(static_cast<std::size_t>(stage));
}

Location ShaderSource::locate(int line) const {
    if (line < 1) return {file};
    Location where{file, line};
    for (const Span& span : spans)
        if (span.first <= line) where = {span.file, span.line + line - span.first};

    std::size_t start = 0;
    for (int skipped = 1; skipped < line; ++skipped) {
        start = text.find('\n', start);
        if (start == std::string::npos) return where;
        ++start;
    }
    where.text = text.substr(start, text.find_first_of("\r\n", start) - start);
    return where;
}

std::size_t BlockMemberLayout::byte_of(const ValueType& type, int component) const {
    const std::size_t size = type.scalar == Scalar::real64 ? 8 : 4;
    const bool by_rows = row_major && type.columns > 1;
    const std::size_t row = component % type.rows;
    const std::size_t column = component / type.rows % type.columns;
    const std::size_t element = component / (type.rows * type.columns);
    return offset + element * array_stride + (by_rows ? row : column) * matrix_stride +
           (by_rows ? column : row) * size;
}

std::vector<int> locations_of(const std::vector<Varying>& variables) {
    const auto span_of = [](const Varying& variable) {
        return variable.type.columns * variable.type.elements();
    };
    std::vector<std::pair<int, int>> taken;
    for (const Varying& variable : variables)
        if (variable.location) taken.emplace_back(*variable.location, *variable.location + span_of(variable));

    std::vector<int> locations;
    for (const Varying& variable : variables) {
        int location = variable.location.value_or(0);
        if (!variable.location) {
            std::ranges::sort(taken);
            for (const auto& [start, end] : taken)
                if (location + span_of(variable) > start) location = std::max(location, end);
            taken.emplace_back(location, location + span_of(variable));
        }
        locations.push_back(location);
    }
    return locations;
}

const StageInterface* ProgramInterface::find(Stage stage) const {
    const auto found = std::ranges::find(stages, stage, &StageInterface::stage);
    return found == stages.end() ? nullptr : &*found;
}

const StageInterface* ProgramInterface::last_vertex_stage() const {
    const StageInterface* last = nullptr;
    for (const StageInterface& stage : stages)
        if (stage.stage != Stage::fragment && stage.stage != Stage::compute) last = &stage;
    return last;
}

}  // namespace gsplay
