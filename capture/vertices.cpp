#include "capture/vertices.hpp"

#include <algorithm>
#include <cstring>

#include "capture/buffers.hpp"
#include "capture/fetching.hpp"

namespace gsplay::capture {
namespace {

/// Elements from `first` to `last`, both included.
struct Run {
    std::int64_t first = 0;
    std::int64_t last = 0;
};

/// An attribute's array, and the bytes of it that a draw needs.
struct Array {
    RecordedAttribute* attribute = nullptr;
    GLuint buffer = 0;
    ByteRange range{};
    std::vector<ByteRange> used{};
    std::vector<Run> runs{};   ///< The elements in each of `used`.
    std::int64_t skipped = 0;  ///< Those before `range`.
};

std::optional<std::uint32_t> restart_index(Context& context, std::size_t index_bytes) {
    const std::uint32_t highest = ~0U >> (32 - 8 * index_bytes);
    if (context.has(43, "GL_ARB_ES3_compatibility") && enabled(GL_PRIMITIVE_RESTART_FIXED_INDEX))
        return highest;
    if (!enabled(GL_PRIMITIVE_RESTART)) return std::nullopt;
    GLint64 index = 0;
    GL(GetInteger64v)(GL_PRIMITIVE_RESTART_INDEX, &index);
    const auto restart = static_cast<std::uint32_t>(index);
    return restart <= highest ? std::optional(restart) : std::nullopt;
}

/// The vertices that the indices name, in runs between which many are unused.
std::vector<Run> read_indices(Recording& recording, const DrawCall& call, RecordedDraw& draw) {
    const GLuint buffer = integer(GL_ELEMENT_ARRAY_BUFFER_BINDING);
    const std::size_t bytes = bytes_of_type(call.index_type);
    const auto offset = reinterpret_cast<std::size_t>(call.indices);
    const ByteRange range{offset, offset + bytes * call.count};
    draw.indices = keep_indices(recording, range);
    draw.index_type = call.index_type;
    draw.index_label = recording.context->label_of(GL_BUFFER, buffer);
    draw.restart = restart_index(*recording.context, bytes);

    constexpr std::int64_t page = 256;
    std::map<std::int64_t, Run> pages;
    auto last = pages.end();
    const char* const data = recording.frame.blobs[draw.indices.blob].data() + draw.indices.offset;
    for (std::int64_t at = 0; at < call.count; ++at) {
        std::uint32_t index = 0;
        std::memcpy(&index, data + at * bytes, bytes);
        if (index == draw.restart) continue;
        const std::int64_t vertex = index + call.first;
        if (vertex < 0) throw CannotHold("a vertex before the first");
        if (last == pages.end() || last->first != vertex / page)
            last = pages.try_emplace(vertex / page, Run{vertex, vertex}).first;
        last->second = {std::min(last->second.first, vertex), std::max(last->second.last, vertex)};
    }
    std::vector<Run> runs;
    for (const auto& [number, run] : pages)
        if (!runs.empty() && run.first - runs.back().last <= page)
            runs.back().last = run.last;
        else
            runs.push_back(run);
    return runs;
}

std::vector<double> current_value(GLuint location, Enum scalar) {
    const auto read = [&]<typename Number>(void (*get)(GLuint, GLenum, Number*)) {
        std::array<Number, 4> numbers{};
        get(location, GL_CURRENT_VERTEX_ATTRIB, numbers.data());
        return std::vector<double>(numbers.begin(), numbers.end());
    };
    return scalar == GL_INT            ? read(GL(GetVertexAttribIiv))
           : scalar == GL_UNSIGNED_INT ? read(GL(GetVertexAttribIuiv))
           : scalar == GL_DOUBLE       ? read(GL(GetVertexAttribLdv))
                                       : read(GL(GetVertexAttribfv));
}

/// Fills in the format, and gives the buffer and the place of element 0.
Array describe_array(Context& context, GLuint location, RecordedAttribute& attribute) {
    attribute.type = attribute_integer(location, GL_VERTEX_ATTRIB_ARRAY_TYPE);
    attribute.components = attribute_integer(location, GL_VERTEX_ATTRIB_ARRAY_SIZE);
    attribute.normalized = attribute_integer(location, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED) != 0;
    const bool packed =
        attribute.type == GL_INT_2_10_10_10_REV || attribute.type == GL_UNSIGNED_INT_2_10_10_10_REV;
    attribute.element_bytes =
        packed ? 4
               : bytes_of_type(attribute.type) * (attribute.components == GL_BGRA ? 4 : attribute.components);

    Array array{&attribute,
                static_cast<GLuint>(attribute_integer(location, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING))};
    attribute.label = context.label_of(GL_BUFFER, array.buffer);
    if (array.buffer != 0 && context.has(43, "GL_ARB_vertex_attrib_binding")) {
        const GLuint binding = attribute_integer(location, GL_VERTEX_ATTRIB_BINDING);
        array.range.begin = large_integer_at(GL_VERTEX_BINDING_OFFSET, binding) +
                            attribute_integer(location, GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
        attribute.stride = integer_at(GL_VERTEX_BINDING_STRIDE, binding);
        attribute.divisor = integer_at(GL_VERTEX_BINDING_DIVISOR, binding);
        return array;
    }
    void* pointer = nullptr;
    GL(GetVertexAttribPointerv)(location, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
    array.range.begin = reinterpret_cast<std::size_t>(pointer);
    attribute.stride = attribute_integer(location, GL_VERTEX_ATTRIB_ARRAY_STRIDE);
    if (attribute.stride == 0) attribute.stride = attribute.element_bytes;
    attribute.divisor = attribute_integer(location, GL_VERTEX_ATTRIB_ARRAY_DIVISOR);
    return array;
}

void find_used_bytes(const RecordedDraw& draw, std::vector<Run> runs, Array& array) {
    RecordedAttribute& attribute = *array.attribute;
    std::int64_t skipped = draw.skipped_vertices;
    if (attribute.stride == 0) {
        // Every vertex reads the one element, and a scene's stride of 0 means another thing.
        attribute.divisor = draw.instances;
        runs = {{0, 0}};
    } else if (attribute.divisor > 0) {
        runs = {{draw.base_instance, draw.base_instance + (draw.instances - 1) / attribute.divisor}};
        skipped = draw.skipped_instances;
    }
    const std::size_t start = array.range.begin;
    for (const Run& run : runs)
        array.used.push_back({start + run.first * attribute.stride,
                              start + run.last * attribute.stride + attribute.element_bytes});
    array.range = {start + skipped * attribute.stride, array.used.back().end};
    array.runs = std::move(runs);
    array.skipped = skipped;
}

/// Keeps an array whose buffer was deleted. False where its name serves to read it, or nothing else does.
bool keep_nameless(Recording& recording, GLuint location, const Array& array) {
    if (!may_be_deleted(array.buffer)) return false;
    RecordedAttribute& attribute = *array.attribute;
    const std::size_t size = attribute.element_bytes;
    const std::size_t stride = attribute.stride;
    bool name_serves = GL(IsBuffer)(array.buffer) == GL_TRUE;
    std::vector<std::string> parts;
    for (std::size_t at = 0; at < array.runs.size(); ++at) {
        const auto count = static_cast<GLsizei>(array.runs[at].last - array.runs[at].first + 1);
        std::optional<std::string> part = fetch_elements(*recording.context, location, size,
                                                         static_cast<GLint>(array.runs[at].first), count);
        if (!part) return false;
        const auto [begin, end] = array.used[at];
        const std::string named = name_serves ? read_pointed_to(array.buffer, begin, end - begin) : "";
        for (GLsizei element = 0; name_serves && element < count; ++element)
            name_serves = named.compare(element * stride, size, *part, element * size, size) == 0;
        parts.push_back(std::move(*part));
    }
    if (name_serves) return false;
    const std::size_t all = (array.runs.back().last + 1 - array.skipped) * size;
    check_read_size(all);
    std::string bytes(all, '\0');
    for (std::size_t at = 0; at < parts.size(); ++at)
        parts[at].copy(&bytes[(array.runs[at].first - array.skipped) * size], parts[at].size());
    attribute.data = {recording.keep(std::move(bytes)), 0, all};
    attribute.stride = attribute.element_bytes;
    attribute.label.clear();
    return true;
}

/// Arrays that overlap, as interleaved ones do, are kept as one range.
void keep_arrays(Recording& recording, std::vector<Array>& arrays) {
    std::ranges::sort(arrays, {},
                      [](const Array& array) { return std::pair(array.buffer, array.range.begin); });
    for (auto first = arrays.begin(), end = first; first != arrays.end(); first = end) {
        ByteRange range = first->range;
        std::vector<ByteRange> used;
        for (; end != arrays.end() && end->buffer == first->buffer && end->range.begin <= range.end; ++end) {
            range.end = std::max(range.end, end->range.end);
            used.insert(used.end(), end->used.begin(), end->used.end());
        }
        const Slice kept = keep_range(recording, first->buffer, range, used);
        for (const Array& array : std::span(first, end))
            array.attribute->data = {kept.blob, kept.offset + array.range.begin - range.begin,
                                     array.range.end - array.range.begin};
    }
}

}  // namespace

std::size_t bytes_of_type(GLenum type) {
    switch (type) {
        case GL_BYTE:
        case GL_UNSIGNED_BYTE: return 1;
        case GL_SHORT:
        case GL_UNSIGNED_SHORT:
        case GL_HALF_FLOAT: return 2;
        case GL_INT:
        case GL_UNSIGNED_INT:
        case GL_FLOAT: return 4;
        case GL_DOUBLE: return 8;
        default: throw CannotHold("an attribute of type GL_FIXED or GL_UNSIGNED_INT_10F_11F_11F_REV");
    }
}

bool read_vertices(Recording& recording, const ProgramAccess& access, const DrawCall& call,
                   RecordedDraw& draw) {
    draw.mode = call.mode;
    draw.first = call.first;
    draw.count = call.count;
    draw.instances = call.instances;
    draw.base_instance = call.base_instance;
    const std::vector<Run> runs = call.index_type != 0
                                      ? read_indices(recording, call, draw)
                                      : std::vector<Run>{{call.first, call.first + call.count - 1}};
    if (runs.empty()) return false;
    draw.skipped_vertices = access.reads_vertex_numbers ? 0 : runs.front().first;
    draw.skipped_instances = access.reads_base_instance ? 0 : call.base_instance;

    std::vector<std::pair<GLuint, Enum>> locations;
    for (const Located& input : recording.frame.programs[access.program].inputs)
        for (int part = 0; part < input.type.columns * std::max(input.type.array_size, 1); ++part)
            locations.emplace_back(input.location + part, input.type.scalar);
    draw.attributes.resize(locations.size());
    std::vector<Array> arrays;
    for (std::size_t at = 0; at < locations.size(); ++at) {
        const auto [location, scalar] = locations[at];
        if (attribute_integer(location, GL_VERTEX_ATTRIB_ARRAY_ENABLED) == 0) {
            draw.attributes[at].value = current_value(location, scalar);
            continue;
        }
        Array array = describe_array(*recording.context, location, draw.attributes[at]);
        find_used_bytes(draw, runs, array);
        if (!keep_nameless(recording, location, array)) arrays.push_back(std::move(array));
    }
    keep_arrays(recording, arrays);
    return true;
}

}  // namespace gsplay::capture
