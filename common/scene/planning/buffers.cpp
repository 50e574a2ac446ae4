#include "common/scene/planning/buffers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/limits.hpp"
#include "common/base/spelling.hpp"
#include "common/plan/primitives.hpp"
#include "common/scene/planning/numbers.hpp"

namespace gsplay::planning {
namespace {

std::vector<BufferLayout::Field> recorded_fields(const scene::BufferEntry& buffer,
                                                 const ProgramInterface& program) {
    std::vector<Varying> outputs = program.last_vertex_stage()->outputs;
    std::vector<std::string> names = buffer.outputs;
    if (names.empty())
        for (const Varying& output : outputs)
            if (output.used) names.push_back(output.name);
    if (names.empty()) names = {"gl_Position"};
    outputs.push_back({"gl_Position", vector_type(4)});
    if (program.writes_point_size) outputs.push_back({"gl_PointSize"});

    std::vector<BufferLayout::Field> fields;
    int offset = 0;
    for (const std::string& name : names) {
        const auto output = std::ranges::find(outputs, name, &Varying::name);
        const auto where = [&] { return scene::required(*buffer.table, "outputs").where(); };
        if (output == outputs.end())
            refuse("unknown-name", where(),
                   fmt::format("the {} shader that is captured has no output '{}'",
                               name_of(program.last_vertex_stage()->stage), name),
                   suggestion(name, names_of(outputs), "outputs"));
        if (std::ranges::count(fields, name, &BufferLayout::Field::name) > 0)
            refuse("bad-value", where(), fmt::format("'{}' is listed twice", name));
        fields.push_back({name, output->type, offset});
        offset += output->type.words();
    }
    return fields;
}

Primitive recorded_primitive(const scene::DrawEntry& draw, const ProgramInterface& program) {
    const Topology own = draw.mesh || draw.objects ? Topology::triangles : Topology::points;
    return final_primitive(draw.topology.value_or(own), program);
}

Words initial_vertices(const scene::BufferEntry& buffer, const BufferLayout& layout) {
    if (buffer.initial_count == 0) return nullptr;
    std::vector<std::uint32_t> words(buffer.initial_count * layout.stride);
    for (const scene::Setting& given : buffer.initial) {
        const auto field = std::ranges::find(layout.fields, given.name, &BufferLayout::Field::name);
        if (field == layout.fields.end())
            refuse("unknown-name", given.value->where(),
                   fmt::format("the buffer '{}' records no output '{}'", buffer.name, given.name),
                   suggestion(given.name, names_of(layout.fields), "outputs"));
        const PackedList list = pack_list(*given.value, field->type, given.name);
        const std::vector<std::uint32_t> defaults = to_words(field->type.scalar, unfed_values(field->type));
        const int size = list.type.words();
        for (std::size_t vertex = 0; vertex < buffer.initial_count; ++vertex) {
            std::uint32_t* start = &words[vertex * layout.stride + field->offset];
            std::ranges::copy(defaults, start);
            std::copy_n(&list.words[vertex * size], size, start);
        }
    }
    return std::make_shared<const std::vector<std::uint32_t>>(std::move(words));
}

}  // namespace

std::vector<std::string> BufferLayout::names() const {
    std::vector<std::string> list(fields.size());
    std::ranges::transform(fields, list.begin(), &Field::name);
    return list;
}

std::vector<BufferLayout> lay_out_buffers(PlanBuilder& builder,
                                          const std::vector<const KnownProgram*>& programs) {
    const scene::Description& scene = builder.scene;
    std::vector<BufferLayout> layouts(scene.buffers.size());
    for (std::size_t i = 0; i < scene.draws.size(); ++i) {
        const scene::DrawEntry& draw = scene.draws[i];
        if (!draw.capture) continue;
        const scene::BufferEntry& buffer = scene.buffers[*draw.capture];
        BufferLayout& layout = layouts[*draw.capture];
        const std::vector<BufferLayout::Field> fields = recorded_fields(buffer, programs[i]->interface());
        if (!layout.first_capture)
            layout = {fields, fields.back().offset + fields.back().type.words(),
                      recorded_primitive(draw, programs[i]->interface()), i};
        if (fields != layout.fields)
            refuse("unequal-captures", draw.where("capture"),
                   fmt::format("{} and {} record different outputs into '{}'",
                               scene.draws[*layout.first_capture].name, draw.name, buffer.name));
    }

    std::size_t bytes = 0;
    for (std::size_t i = 0; i < layouts.size(); ++i) {
        const scene::BufferEntry& buffer = scene.buffers[i];
        if (!layouts[i].first_capture)
            refuse("never-captured", buffer.table->where(),
                   fmt::format("no draw captures into the buffer '{}'", buffer.name),
                   fmt::format("Give a draw capture = \"{}\".", buffer.name));
        bytes += buffer.capacity * layouts[i].stride * sizeof(std::uint32_t);
        if (bytes > limits::feedback_bytes)
            refuse(
                "past-limit", buffer.table->where(),
                fmt::format("the buffers take {} bytes, and the limit is {}", bytes, limits::feedback_bytes));
        builder.plan.buffers.push_back(
            {buffer.name, layouts[i].stride, buffer.capacity, initial_vertices(buffer, layouts[i])});
    }
    return layouts;
}

}  // namespace gsplay::planning
