#include "app/report/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/base/text.hpp"
#include "tools/inspect/experiment.hpp"
#include "tools/json.hpp"

namespace gsplay::inspection {
namespace {

bool starts_group(const EmittedDraw& draw, std::size_t primitive) {
    return !draw.made_by.empty() &&
           (primitive == 0 || draw.made_by[primitive] != draw.made_by[primitive - 1]);
}

/// The number of each listed primitive among those that its input made.
std::vector<std::size_t> numbers_in_groups(const EmittedDraw& draw) {
    std::vector<std::size_t> numbers(draw.outputs.size());
    for (std::size_t i = 1; i < numbers.size(); ++i)
        numbers[i] = starts_group(draw, i) ? 0 : numbers[i - 1] + 1;
    return numbers;
}

std::string table_cell(const Primitives& list, std::size_t vertex, const Column& column) {
    std::vector<std::string> numbers;
    const bool real = column.type.scalar == Scalar::real;
    for (const double value : list.values(vertex, column))
        numbers.push_back(real && !std::isnan(value) ? fmt::format("{:.6g}", value)
                                                     : number_text(column.type.scalar, value));
    return numbers.size() == 1 ? numbers[0] : fmt::format("({})", fmt::join(numbers, ", "));
}

void write_table(const Draw& source, const EmittedDraw& draw, const TextSink& sink) {
    const Primitives& list = draw.outputs;
    sink(fmt::format("{}: {} in, {} out ({}{})\n", source.name, counted(draw.primitives_in, "primitive"),
                     draw.primitives_out, counted(draw.primitives_out, noun_for(list.kind)),
                     draw.has_geometry_stage ? "" : "; no geometry stage"));
    if (list.size() == 0) return;

    std::vector<std::size_t> widths;
    for (const Column& column : list.columns) {
        widths.push_back(column.name.size());
        for (std::size_t vertex = 0; vertex < list.vertices(); ++vertex)
            widths.back() = std::max(widths.back(), table_cell(list, vertex, column).size());
    }
    widths.back() = 0;
    const auto write_row = [&](const auto& input, const auto& primitive, const auto& corner,
                               const auto& cell) {
        std::string row = fmt::format("{:>7}  {:>8}  {:>6}", input, primitive, corner);
        for (std::size_t i = 0; i < widths.size(); ++i) {
            const std::string text = cell(list.columns[i]);
            row += "  " + text + std::string(widths[i] - std::min(widths[i], text.size()), ' ');
        }
        sink(row + "\n");
    };
    write_row("input", noun_for(list.kind), "vertex", [](const Column& column) { return column.name; });
    const std::vector<std::size_t> numbers = numbers_in_groups(draw);
    for (std::size_t vertex = 0; vertex < list.vertices(); ++vertex) {
        const std::size_t primitive = vertex / list.corners;
        const bool first = vertex % list.corners == 0;
        write_row(first && starts_group(draw, primitive) ? std::to_string(draw.made_by[primitive]) : "",
                  first ? std::to_string(numbers[primitive]) : "", vertex % list.corners,
                  [&](const Column& column) { return table_cell(list, vertex, column); });
    }
    if (draw.cut) sink(fmt::format("    ... cut after {}\n", counted(list.vertices(), "vertex", "vertices")));
}

std::string json_number(Scalar scalar, double value) {
    return std::isfinite(value) ? number_text(scalar, value) : '"' + number_text(scalar, value) + '"';
}

void write_json(const Draw& source, DrawNumber number, const EmittedDraw& draw, const TextSink& sink) {
    const Primitives& list = draw.outputs;
    std::string head = compact_json({{"draw", number.draw},
                                     {"part", number.part},
                                     {"name", source.name},
                                     {"geometry_stage", draw.has_geometry_stage},
                                     {"primitives_in", draw.primitives_in},
                                     {"primitives_out", draw.primitives_out},
                                     {"primitive", noun_for(list.kind)},
                                     {"truncated", draw.cut},
                                     {"notices", json_of(draw.notices)}});
    head.pop_back();
    sink(head + ",\"vertices\":[");

    std::vector<std::string> keys;
    for (const Column& column : list.columns) keys.push_back(compact_json(column.name));
    const bool name_is_free = std::ranges::count(list.columns, "input_primitive", &Column::name) == 0;
    for (std::size_t vertex = 0; vertex < list.vertices(); ++vertex) {
        std::string row = vertex == 0 ? "\n  {" : ",\n  {";
        for (std::size_t i = 0; i < keys.size(); ++i)
            row += (i == 0 ? "" : ", ") + keys[i] + ": " +
                   nested_text(list.columns[i].type, list.values(vertex, list.columns[i]), json_number);
        if (!draw.made_by.empty())
            row += fmt::format(", \"{}input_primitive\": {}", name_is_free ? "" : "gl_",
                               draw.made_by[vertex / list.corners]);
        sink(row + "}");
    }
    sink("]}");
}

/// "tint.x", "weights[2]", "turn[1].y": as GLSL would read each number.
std::vector<std::string> component_names(const Column& column) {
    std::vector<std::string> names;
    const ValueType& type = column.type;
    for (int i = 0; i < type.components(); ++i) {
        std::string name = column.name;
        if (type.array_size > 0) name += fmt::format("[{}]", i / (type.rows * type.columns));
        if (type.columns > 1) name += fmt::format("[{}]", i / type.rows % type.columns);
        if (type.rows > 1) name += fmt::format(".{}", "xyzw"[i % type.rows]);
        names.push_back(std::move(name));
    }
    return names;
}

/// The names in a `.spv` file can be any text, which a spreadsheet must not take for a formula.
std::string csv_heading(const std::string& name) {
    // A varying may be named like one of the first five columns.
    for (const char* const taken : {"draw", "part", "input_primitive", "primitive", "vertex"})
        if (name == taken) return "out " + name;
    const bool formula = name.find_first_of("=+-@\t\r") == 0;
    if (!formula && name.find_first_of(",\"\r\n") == std::string::npos) return name;
    std::string quoted = formula ? "\"'" : "\"";
    for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

/// A spreadsheet takes "-inf" for a formula, and the space stops that. Parsers of numbers skip it.
std::string csv_number(Scalar scalar, double value) {
    return (std::isinf(value) && value < 0 ? " " : "") + number_text(scalar, value);
}

void write_csv(const std::vector<DrawNumber>& names, const std::vector<EmittedDraw>& draws,
               const TextSink& sink) {
    std::vector<std::string> headings;
    std::vector<std::vector<std::size_t>> places(draws.size());
    for (std::size_t i = 0; i < draws.size(); ++i)
        for (const Column& column : draws[i].outputs.columns)
            for (const std::string& name : component_names(column)) {
                const std::string heading = csv_heading(name);
                places[i].push_back(std::ranges::find(headings, heading) - headings.begin());
                if (places[i].back() == headings.size()) headings.push_back(heading);
            }
    sink(fmt::format("draw,part,input_primitive,primitive,vertex{}{}\n", headings.empty() ? "" : ",",
                     fmt::join(headings, ",")));

    for (std::size_t i = 0; i < draws.size(); ++i) {
        const EmittedDraw& draw = draws[i];
        const Primitives& list = draw.outputs;
        const std::vector<std::size_t> numbers = numbers_in_groups(draw);
        std::vector<std::string> cells(headings.size());
        for (std::size_t vertex = 0; vertex < list.vertices(); ++vertex) {
            auto place = places[i].begin();
            for (const Column& column : list.columns)
                for (const double value : list.values(vertex, column))
                    cells[*place++] = csv_number(column.type.scalar, value);
            const std::size_t primitive = vertex / list.corners;
            sink(fmt::format("{},{},{},{},{},{}\n", names[draw.draw].draw, names[draw.draw].part,
                             draw.made_by.empty() ? "" : std::to_string(draw.made_by[primitive]),
                             numbers[primitive], vertex % list.corners, fmt::join(cells, ",")));
        }
    }
}

std::size_t write_obj(const std::vector<DrawNumber>& names, const std::vector<EmittedDraw>& draws,
                      const TextSink& sink) {
    sink("# Emitted primitives, in normalised device coordinates.\n");
    std::size_t written = 0;
    std::size_t left_out = 0;
    for (const EmittedDraw& draw : draws) {
        const Primitives& list = draw.outputs;
        sink(fmt::format("o draw_{}_part_{}\n", names[draw.draw].draw, names[draw.draw].part));
        for (std::size_t primitive = 0; primitive < list.size(); ++primitive) {
            std::string vertices;
            std::string element(1, "plf"[list.corners - 1]);
            bool placed = true;
            for (int corner = 0; corner < list.corners; ++corner) {
                const glm::vec4 clip = list.position(primitive * list.corners + corner);
                const glm::vec4 at = clip / clip.w;
                placed = placed && clip.w > 0 && std::isfinite(at.x + at.y + at.z + at.w);
                vertices += fmt::format("v {} {} {}\n", at.x, at.y, at.z);
                element += fmt::format(" {}", written + corner + 1);
            }
            if (placed) sink(vertices.append(element).append("\n"));
            written += placed ? list.corners : 0;
            left_out += placed ? 0 : 1;
        }
        if (draw.cut)
            sink(fmt::format("# Cut after {} of {} primitives.\n", list.size(), draw.primitives_out));
    }
    return left_out;
}

}  // namespace

std::size_t write_listing(ListingFormat format, const Plan& plan, const std::vector<EmittedDraw>& draws,
                          const TextSink& sink) {
    const std::vector<DrawNumber> names = draw_numbers(plan);
    if (format == ListingFormat::obj) return write_obj(names, draws, sink);
    if (format == ListingFormat::csv) {
        write_csv(names, draws, sink);
        return 0;
    }
    const bool json = format == ListingFormat::json;
    if (json) sink("{\"draws\":[\n");
    for (const EmittedDraw& draw : draws) {
        if (&draw != &draws.front()) sink(json ? ",\n" : "\n");
        if (json)
            write_json(plan.draws[draw.draw], names[draw.draw], draw, sink);
        else
            write_table(plan.draws[draw.draw], draw, sink);
    }
    if (json) sink("\n]}\n");
    return 0;
}

}  // namespace gsplay::inspection
