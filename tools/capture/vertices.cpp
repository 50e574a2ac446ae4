#include "tools/capture/vertices.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

namespace gsplay::capture {
namespace {

std::string_view topology_name(Enum mode) {
    switch (mode) {
        case GL_POINTS: return "points";
        case GL_LINES: return "lines";
        case GL_LINE_LOOP: return "line_loop";
        case GL_LINE_STRIP: return "line_strip";
        case GL_TRIANGLES: return "triangles";
        case GL_TRIANGLE_STRIP: return "triangle_strip";
        case GL_TRIANGLE_FAN: return "triangle_fan";
        case GL_LINES_ADJACENCY: return "lines_adjacency";
        case GL_LINE_STRIP_ADJACENCY: return "line_strip_adjacency";
        case GL_TRIANGLES_ADJACENCY: return "triangles_adjacency";
        case GL_TRIANGLE_STRIP_ADJACENCY: return "triangle_strip_adjacency";
        case GL_PATCHES: return "patches";
        default: throw Unwritable("the compatibility profile's quads or polygons");
    }
}

bool advances_by_vertex(const RecordedAttribute& attribute) {
    return attribute.data.blob != none && attribute.divisor == 0;
}

}  // namespace

VertexFiles::VertexFiles(const RecordedFrame& frame, Folder& folder) : frame_(frame), folder_(folder) {
    std::vector<Slice> slices;
    for (const RecordedStep& step : frame.steps)
        if (const auto* const draw = std::get_if<RecordedDraw>(&step.action)) {
            slices.push_back(draw->indices);
            for (const RecordedAttribute& attribute : draw->attributes) slices.push_back(attribute.data);
        }
    std::erase_if(slices, [](const Slice& slice) { return slice.blob == none; });
    std::ranges::sort(slices, {}, &Slice::offset);
    constexpr std::size_t widest_gap = 256;
    for (const Slice& slice : slices) {
        Pieces& pieces = pieces_[slice.blob];
        const bool joins = !pieces.empty() && slice.offset <= pieces.rbegin()->second.end + widest_gap;
        Piece& piece = joins ? pieces.rbegin()->second : pieces[slice.offset];
        piece.end = std::max(piece.end, slice.offset + slice.size);
    }
}

VertexFiles::Pieces::iterator VertexFiles::piece_of(const Slice& slice) {
    return std::prev(pieces_.at(slice.blob).upper_bound(slice.offset));
}

void VertexFiles::write_place(const Slice& slice, std::size_t before, const std::string& label,
                              const char* fallback, Value& table) {
    auto& [begin, piece] = *piece_of(slice);
    if (piece.file.empty())
        piece.file = folder_.add("buffers", label, fallback, ".bin",
                                 frame_.blobs[slice.blob].substr(begin, piece.end - begin));
    table.set("file", word(piece.file));
    if (const std::size_t offset = slice.offset - begin - before; offset > 0)
        table.set("offset", whole(static_cast<std::int64_t>(offset)));
}

Value VertexFiles::attribute_value(const RecordedAttribute& attribute, const VariableType& type,
                                   std::int64_t earlier_vertices) {
    Value table;
    if (attribute.data.blob == none) {
        Value& value =
            table.set("value", list_of(std::span(attribute.value).first(type.rows), [&](double number) {
                          return type.scalar == GL_FLOAT ? real(static_cast<float>(number))
                                                         : scene::number_value(number);
                      }));
        if (type.rows == 1) table.set("value", Value(value.items.front()));
        return table;
    }
    write_place(attribute.data, advances_by_vertex(attribute) ? earlier_vertices * attribute.stride : 0,
                attribute.label, "vertices", table);
    if (attribute.type != GL_FLOAT) table.set("type", word_of(attribute.type, "attribute type"));
    if (attribute.components != type.rows)
        table.set("components", attribute.components == GL_BGRA ? word("bgra") : whole(attribute.components));
    const bool is_real =
        attribute.type == GL_FLOAT || attribute.type == GL_HALF_FLOAT || attribute.type == GL_DOUBLE;
    if (attribute.normalized && !is_real) table.set("normalized", flag(true));
    if (attribute.stride != attribute.element_bytes && attribute.stride > 0)
        table.set("stride", whole(static_cast<std::int64_t>(attribute.stride)));
    if (attribute.divisor > 0) table.set("divisor", whole(attribute.divisor));
    return table;
}

void VertexFiles::write(const RecordedDraw& draw, Value& entry) {
    const RecordedProgram& program = frame_.programs[draw.program];
    if (draw.mode != GL_TRIANGLES || program.shaders.size() > 2 || draw.feedback_room > 0)
        entry.set("topology", word(topology_name(draw.mode)));
    if (draw.state.patch_vertices != 3) entry.set("patch_vertices", whole(draw.state.patch_vertices));
    if (draw.state.outer_levels != RecordedState().outer_levels ||
        draw.state.inner_levels != RecordedState().inner_levels) {
        Value& levels = entry.set("patch_levels", {});
        levels.set("outer", list_of(draw.state.outer_levels, real));
        levels.set("inner", list_of(draw.state.inner_levels, real));
    }

    // The vertices keep their numbers as far as the files reach back, so draws that share a buffer share a
    // table.
    std::int64_t earlier = draw.skipped_vertices;
    for (const RecordedAttribute& attribute : draw.attributes)
        if (advances_by_vertex(attribute))
            earlier = std::min<std::int64_t>(
                earlier, (attribute.data.offset - piece_of(attribute.data)->first) / attribute.stride);
    Value attributes;
    auto next = draw.attributes.begin();
    for (const Located& input : program.inputs) {
        const std::span parts(next, input.type.columns * std::max(input.type.array_size, 1));
        next += std::ssize(parts);
        if (std::ranges::count(parts, parts.front().divisor, &RecordedAttribute::divisor) !=
            std::ssize(parts))
            throw Unwritable(fmt::format("several divisors for the input '{}'", input.name));
        Value tables = list_of(
            parts, [&](const RecordedAttribute& part) { return attribute_value(part, input.type, earlier); });
        attributes.set(input.name, parts.size() == 1 ? tables.items.front() : tables);
    }
    if (!attributes.items.empty()) entry.set("attributes", std::move(attributes));

    if (draw.indices.blob != none) {
        Value& indices = entry.set("indices", {});
        write_place(draw.indices, 0, draw.index_label, "indices", indices);
        if (draw.index_type != GL_UNSIGNED_INT) indices.set("type", word_of(draw.index_type, "index type"));
        if (draw.restart) entry.set("restart", whole(*draw.restart));
    }
    if (const std::int64_t first = draw.first - draw.skipped_vertices + earlier; first != 0)
        entry.set(draw.indices.blob != none ? "base_vertex" : "first", whole(first));
    entry.set("count", whole(draw.count));
    if (draw.instances != 1 ||
        std::ranges::count(draw.attributes, 0U, &RecordedAttribute::divisor) != std::ssize(draw.attributes))
        entry.set("instances", whole(draw.instances));
    if (draw.base_instance != draw.skipped_instances) entry.set("base_instance", whole(draw.base_instance));
}

}  // namespace gsplay::capture
