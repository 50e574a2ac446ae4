#include "common/scene/planning/vertices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/base/letter_case.hpp"
#include "common/base/limits.hpp"
#include "common/base/spelling.hpp"
#include "common/plan/primitives.hpp"
#include "common/scene/file/vocabulary.hpp"
#include "common/scene/planning/numbers.hpp"

namespace gsplay::planning {
namespace {

using scene::Value;

bool choose_from_mesh(PlanBuilder& builder, const DrawItem& item, std::optional<Topology> asked, Draw& draw) {
    const MeshPart& part = item.mesh->parts[item.part];
    const scene::DrawEntry& entry = item.entry;
    if (entry.indices || entry.raw.indices || entry.first > 0)
        refuse("conflicting-keys", entry.where("indices"),
               "a mesh has its own indices, so the draw cannot have 'indices' or 'first'");
    if (entry.vertex_count && *entry.vertex_count != item.mesh->vertex_count)
        refuse("unequal-attributes", entry.where("attributes"),
               fmt::format("the attributes have {} values, but the mesh has {} vertices", *entry.vertex_count,
                           item.mesh->vertex_count));
    const bool as_it_is = !asked || *asked == part.topology;
    draw.topology = as_it_is ? part.topology : list_topology(*asked);
    draw.indices =
        as_it_is ? part.indices : builder.assets.indices(item.mesh, item.part, assembled_primitive(*asked));
    if (!draw.indices || draw.indices->empty()) return false;
    draw.count =
        std::min(static_cast<std::uint32_t>(draw.indices->size()), entry.count.value_or(restart_index));
    if (draw.topology != Topology::patches) return true;

    draw.patch_vertices = vertices_of(assembled_primitive(part.topology));
    if (entry.patch_vertices.value_or(draw.patch_vertices) != draw.patch_vertices)
        refuse("topology-mismatch", entry.where("patch_vertices"),
               fmt::format("this mesh gives patches of {} vertices, not {}", draw.patch_vertices,
                           *entry.patch_vertices));
    return true;
}

void choose_from_buffer(const DrawItem& item, std::optional<Topology> asked, const BufferLayout& layout,
                        Draw& draw) {
    draw.topology = asked.value_or(list_of(layout.primitive));
    draw.count_from = item.entry.from;
    if (draw.topology != list_topology(draw.topology))
        refuse("topology-mismatch", item.entry.where("topology"),
               "captured vertices are drawn as a list, not as a strip, loop or fan");
}

/// How many vertices the draw's lists and files hold, if it has any.
std::optional<std::size_t> vertices_held(PlanBuilder& builder, const scene::DrawEntry& entry,
                                         const std::vector<Varying>& inputs) {
    std::optional<std::size_t> held = entry.vertex_count;
    for (const Value* attribute : entry.attributes) {
        const auto raw = entry.raw.attributes.find(attribute);
        const auto input = std::ranges::find(inputs, attribute->key, &Varying::name);
        if (raw == entry.raw.attributes.end() || input == inputs.end()) continue;
        if (const std::optional<std::size_t> values = builder.raw_files.vertices_in(raw->second, *input))
            held = std::min(held.value_or(SIZE_MAX), *values);
    }
    return held;
}

/// Sets the indices, `first` and `count`, and returns one more than the highest vertex.
std::size_t choose_range(PlanBuilder& builder, const scene::DrawEntry& entry,
                         const std::vector<Varying>& inputs, Draw& draw) {
    if (entry.raw.indices) {
        const RawFiles::Indices& indices = builder.raw_files.indices(entry);
        draw.indices = indices.words;
        draw.restart = indices.restarts;
        draw.count = static_cast<std::uint32_t>(indices.words->size());
        if (entry.vertex_count && indices.vertex_end > *entry.vertex_count)
            refuse("index-out-of-range", entry.where("indices"),
                   fmt::format("the indices reach vertex {}, and the attributes have {}, counted from 0",
                               indices.vertex_end - 1, *entry.vertex_count));
        return indices.vertex_end;
    }
    if (entry.indices) {
        draw.indices = entry.indices;
        draw.restart = entry.restart;
        draw.count = entry.count.value_or(static_cast<std::uint32_t>(entry.indices->size()));
        std::size_t end = 0;
        for (const std::uint32_t index : std::span(*entry.indices).first(draw.count))
            if (index != restart_index) end = std::max(end, std::size_t{index} + 1);
        return end;
    }
    const std::optional<std::size_t> end =
        entry.count ? std::size_t{entry.first} + *entry.count : vertices_held(builder, entry, inputs);
    if (!end)
        refuse("no-vertices", entry.where(), fmt::format("{} has no vertices", entry.name),
               "Give it attributes, a mesh, or a count.");
    if (!entry.count && (*end == 0 || *end < entry.first))
        refuse("index-out-of-range", entry.where("attributes"),
               fmt::format("the draw starts at vertex {}, and its files hold only {}", entry.first, *end));
    if (*end - entry.first > limits::vertices)
        refuse("past-limit", entry.where("attributes"),
               fmt::format("the draw has more vertices than the limit of {}", limits::vertices));
    draw.first = entry.first;
    draw.count = static_cast<std::uint32_t>(*end - entry.first);
    return draw.count > 0 ? *end : 0;
}

void choose_from_lists(PlanBuilder& builder, const scene::DrawEntry& entry, std::optional<Topology> asked,
                       Draw& draw) {
    draw.topology = asked.value_or(entry.capture ? Topology::points : Topology::triangles);
    const int needed = draw.topology == Topology::patches ? draw.patch_vertices
                                                          : vertices_of(assembled_primitive(draw.topology));
    const bool is_list = draw.topology == list_topology(draw.topology);
    if (draw.count > 0 && !draw.restart &&
        (draw.count < static_cast<std::uint32_t>(needed) || (!asked && is_list && draw.count % needed != 0)))
        builder.warn("incomplete-primitive", entry.where("topology"),
                     fmt::format("{} has {} vertices, but each of its {} takes {}", entry.name, draw.count,
                                 name_of(assembled_primitive(draw.topology)), needed),
                     asked ? "" : "Give it a topology, such as \"points\" or \"triangle_strip\".");
}

const Value* attribute_named(const std::vector<const Value*>& attributes, const WantedInput& wanted) {
    for (const std::string_view name : {std::string_view(wanted.input.name), wanted.other_name})
        for (const Value* attribute : attributes)
            if (!name.empty() && attribute->key == name) return attribute;
    return nullptr;
}

/// `first_instance` is none for a list of vertices.
AttributeBinding from_list(PlanBuilder& builder, const Value& list, const Varying& input,
                           std::optional<std::uint32_t> first_instance) {
    std::string key;
    const void* address = &list;
    append_bytes(key, &address);
    append_bytes(key, &input.type);
    auto& [type, words] = builder.packed_lists[key];
    if (!words) {
        PackedList packed = pack_list(list, input.type, input.name);
        type = packed.type;
        words = std::make_shared<const std::vector<std::uint32_t>>(std::move(packed.words));
    }
    const std::string place = list.where().line > 0
                                  ? fmt::format("{}:{}", list.source->file.filename().string(), list.line)
                                  : "supplied";
    return {.name = input.name,
            .type = type,
            .words = words,
            .offset = static_cast<int>(first_instance.value_or(0)) * type.words(),
            .stride = type.words(),
            .per_instance = first_instance.has_value(),
            .note = place};
}

AttributeBinding from_stream(PlanBuilder& builder, const DrawItem& item, Stream stream,
                             const Varying& input) {
    const Mesh& mesh = *item.mesh;
    const std::array lists{&mesh.positions, &mesh.normals,    &mesh.coordinates,
                           &mesh.tangents,  &mesh.bitangents, &mesh.colors};
    constexpr std::array rows{3, 3, 2, 4, 3, 4};
    constexpr std::array notes{"positions", "normals",    "texture coordinates",
                               "tangents",  "bitangents", "colours"};
    const auto index = static_cast<std::size_t>(stream);
    if (input.type.scalar != Scalar::real || input.type.columns > 1 || input.type.array_size > 0)
        refuse("wrong-shape", item.entry.where("attributes"),
               fmt::format("the mesh's {} cannot feed '{}', which is of type {}", notes.at(index), input.name,
                           name_of(input.type)));
    if (stream == Stream::texcoord && !mesh.has_coordinates)
        builder.warn(
            "unfed-input", input.where,
            fmt::format("the input '{}' is read, but the mesh has no texture coordinates, so it is zero",
                        input.name));
    return {.name = input.name,
            .type = vector_type(std::min(rows.at(index), input.type.rows)),
            .words = *lists.at(index),
            .stride = rows.at(index),
            .note = fmt::format("the mesh's {}", notes.at(index))};
}

/// The model's own properties that an input's name stands for: one, or one for each component.
std::vector<std::string> properties_for(const Mesh& mesh, const WantedInput& wanted) {
    const std::string_view own = wanted.other_name.empty() ? wanted.input.name : wanted.other_name;
    if (mesh.properties.empty() || wanted.input.type.components() != wanted.input.type.rows) return {};
    const std::string exact = lower_case(own);
    if (mesh.properties.contains(exact)) return {exact};
    if (stream_named(own)) return {};
    for (const std::string_view suffixes : {"", "xyzw", "0123"}) {
        std::vector<std::string> names;
        for (std::size_t row = 0; row < std::max<std::size_t>(suffixes.size(), 1); ++row) {
            const std::string root = root_name(own).append(suffixes.substr(row, 1));
            const auto found = std::ranges::find_if(
                mesh.properties, [&](const auto& property) { return root_name(property.first) == root; });
            if (found == mesh.properties.end()) break;
            names.push_back(found->first);
        }
        if (!names.empty()) return names;
    }
    return {};
}

AttributeBinding from_properties(PlanBuilder& builder, const DrawItem& item, std::vector<std::string> names,
                                 const Varying& input) {
    const Mesh& mesh = *item.mesh;
    if (input.type.components() != input.type.rows || names.size() > 4)
        refuse("wrong-shape", item.entry.where("attributes"),
               fmt::format("{} properties of the model cannot feed '{}', which is of type {}", names.size(),
                           input.name, name_of(input.type)));
    names.resize(std::min<std::size_t>(names.size(), input.type.rows));
    const ValueType type{input.type.scalar, static_cast<int>(names.size())};
    const std::string note = fmt::format("the model's {}", fmt::join(names, ", "));
    std::string key = fmt::format("{} {}", static_cast<const void*>(&mesh), note);
    append_bytes(key, &type);
    Words& words = builder.packed_lists[key].second;
    if (!words) {
        std::vector<double> numbers(names.size() * mesh.vertex_count);
        for (std::size_t row = 0; row < names.size(); ++row)
            for (std::size_t at = row; const double number : mesh.properties.at(names[row])) {
                if (!is_real(type.scalar) && !(number == std::trunc(number) && std::abs(number) < 0x1p32))
                    refuse("wrong-shape", item.entry.where("attributes"),
                           fmt::format("'{}' is of type {}, and the model's {} has the value {}", input.name,
                                       name_of(input.type), names[row], number));
                numbers[std::exchange(at, at + names.size())] = number;
            }
        words = std::make_shared<const std::vector<std::uint32_t>>(to_words(type.scalar, numbers));
    }
    return {.name = input.name, .type = type, .words = words, .stride = type.words(), .note = note};
}

AttributeBinding from_property_list(PlanBuilder& builder, const DrawItem& item, const Value& list,
                                    const Varying& input) {
    std::vector<std::string> names;
    for (const Value& name : one_or_more(list)) {
        if (item.mesh->properties.contains(names.emplace_back(lower_case(as_text(name))))) continue;
        std::vector<std::string_view> known;
        for (const auto& property : item.mesh->properties) known.emplace_back(property.first);
        refuse("unknown-name", name.where(), fmt::format("the model has no property '{}'", name.text),
               suggestion(name.text, known, "properties"));
    }
    return from_properties(builder, item, std::move(names), input);
}

const BufferLayout::Field* field_for(const BufferLayout& layout, const WantedInput& wanted) {
    const std::string_view name = wanted.other_name.empty() ? wanted.input.name : wanted.other_name;
    for (const BufferLayout::Field& field : layout.fields)
        if (field.name == name) return &field;
    for (const BufferLayout::Field& field : layout.fields)
        if (root_name(field.name) == root_name(name)) return &field;
    // Some programs number a value by stage: Age, Age0, Age1.
    const auto is_numbered = [&](const BufferLayout::Field& field) {
        return root_name(field.name.substr(0, field.name.find_last_not_of("0123456789") + 1)) ==
               root_name(name);
    };
    if (std::ranges::count_if(layout.fields, is_numbered) == 1)
        return &*std::ranges::find_if(layout.fields, is_numbered);
    for (const BufferLayout::Field& field : layout.fields)
        if (wanted.stream &&
            wanted.stream ==
                (field.name == "gl_Position" ? Stream::position : stream_named(root_name(field.name))))
            return &field;
    return nullptr;
}

AttributeBinding from_field(const PlanBuilder& builder, const DrawItem& item,
                            const BufferLayout::Field& field, const Varying& input) {
    const std::size_t index = item.entry.from.value_or(0);
    const FeedbackBuffer& buffer = builder.plan.buffers[index];
    const bool both_vectors =
        field.type.columns * field.type.elements() * input.type.columns * input.type.elements() == 1;
    if (field.type.scalar != input.type.scalar || (!both_vectors && field.type != input.type))
        refuse("wrong-shape", item.entry.where("from"),
               fmt::format("the input '{}' is of type {}, but the captured '{}' is of type {}", input.name,
                           name_of(input.type), field.name, name_of(field.type)));
    ValueType type = field.type;
    type.rows = std::min(type.rows, input.type.rows);
    return {.name = input.name,
            .type = type,
            .feedback = index,
            .offset = field.offset,
            .stride = buffer.stride,
            .note = fmt::format("{} of the buffer {}", field.name, buffer.name)};
}

AttributeBinding from_name(PlanBuilder& builder, const DrawItem& item, const Value& name,
                           const Varying& input, const std::vector<BufferLayout>& buffers) {
    Value word = name;
    if (word.is_expression()) word.text.erase(0, 1);
    if (item.mesh) {
        const std::optional<Stream> stream = stream_named(word.text);
        if (name.is(Value::Kind::list) || item.mesh->properties.contains(lower_case(word.text)) ||
            (!stream && !item.mesh->properties.empty()))
            return from_property_list(builder, item, word, input);
        return from_stream(builder, item,
                           stream ? *stream : scene::as_enum<Stream>(word, scene::words::stream), input);
    }
    if (!item.entry.from || name.is(Value::Kind::list))
        scene::refuse_kind(name, "a list of values, in a draw with no mesh and no buffer");
    const std::vector<BufferLayout::Field>& fields = buffers[*item.entry.from].fields;
    const auto field = std::ranges::find(fields, word.text, &BufferLayout::Field::name);
    if (field == fields.end())
        refuse("unknown-name", name.where(), fmt::format("the buffer records no output '{}'", word.text),
               suggestion(word.text, names_of(fields), "outputs"));
    return from_field(builder, item, *field, input);
}

bool are_aliases(const Varying& a, const Varying& b) {
    return a.location && a.location == b.location && a.type.scalar == b.type.scalar &&
           a.type.columns == b.type.columns && a.type.array_size == b.type.array_size;
}

AttributeBinding leave_unfed(PlanBuilder& builder, const DrawItem& item, const Varying& input) {
    const char* remedy = item.entry.from ? "Say which captured output it reads: attributes.{} = \"OUTPUT\"."
                         : input.type.columns > 1 ? "Give the draw instance_attributes.{}."
                         : item.mesh ? "Say which of the mesh's streams it takes: attributes.{} = \"normal\"."
                                     : "Give the draw attributes.{}.";
    if (builder.scene.supplies)
        builder.warn(
            "unfed-input", input.where,
            fmt::format("the input '{}' is read and nothing feeds it, so it is (0, 0, 0, 1)", input.name),
            fmt::format(fmt::runtime(remedy), input.name));
    std::string key;
    append_bytes(key, &input.type);
    Words& words = builder.packed_lists[key].second;
    if (!words)
        words = std::make_shared<const std::vector<std::uint32_t>>(
            to_words(input.type.scalar, unfed_values(input.type)));
    return {.name = input.name, .type = input.type, .words = words, .note = "nothing: (0, 0, 0, 1)"};
}

}  // namespace

bool choose_vertices(PlanBuilder& builder, DrawItem& item, const std::vector<Varying>& inputs,
                     std::optional<Topology> wanted, const std::vector<BufferLayout>& buffers, Draw& draw) {
    const scene::DrawEntry& entry = item.entry;
    const std::optional<Topology> asked = entry.topology ? entry.topology : wanted;
    draw.instances = entry.instances;
    draw.patch_vertices = entry.patch_vertices.value_or(3);
    draw.default_levels = entry.patch_levels;
    if (item.mesh) {
        item.vertex_end = item.mesh->vertex_count;
        return choose_from_mesh(builder, item, asked, draw);
    }
    if (entry.from) {
        item.vertex_end = builder.plan.buffers[*entry.from].capacity;
        choose_from_buffer(item, asked, buffers[*entry.from], draw);
    } else {
        item.vertex_end = choose_range(builder, entry, inputs, draw);
        choose_from_lists(builder, entry, asked, draw);
    }
    note_implied(builder, item, "", "topology",
                 scene::text_value(std::string(scene::word_for(draw.topology, scene::words::topology))));
    return true;
}

std::optional<AttributeBinding> feed_input(PlanBuilder& builder, const DrawItem& item,
                                           const WantedInput& wanted,
                                           const std::vector<BufferLayout>& buffers) {
    const scene::DrawEntry& entry = item.entry;
    const Varying& input = wanted.input;
    const Value* const per_instance = attribute_named(entry.instance_attributes, wanted);
    const Value* const given =
        per_instance != nullptr ? per_instance : attribute_named(entry.attributes, wanted);
    if (const auto raw = entry.raw.attributes.find(given); raw != entry.raw.attributes.end())
        return builder.raw_files.attribute(raw->second, input, entry, item.vertex_end);
    if (per_instance != nullptr) return from_list(builder, *given, input, entry.base_instance);
    if (given != nullptr)
        return one_or_more(*given)[0].is(Value::Kind::text) ? from_name(builder, item, *given, input, buffers)
                                                            : from_list(builder, *given, input, {});
    if (item.mesh)
        if (std::vector<std::string> names = properties_for(*item.mesh, wanted); !names.empty())
            return from_properties(builder, item, std::move(names), input);
    if (item.mesh && wanted.stream) {
        note_implied(builder, item, "attributes", input.name,
                     scene::text_value(std::string(scene::word_for(*wanted.stream, scene::words::stream))));
        return from_stream(builder, item, *wanted.stream, input);
    }
    const BufferLayout::Field* field = entry.from ? field_for(buffers[*entry.from], wanted) : nullptr;
    if (field == nullptr) return std::nullopt;
    note_implied(builder, item, "attributes", input.name, scene::text_value(field->name));
    return from_field(builder, item, *field, input);
}

std::vector<AttributeBinding> bind_attributes(PlanBuilder& builder, const DrawItem& item,
                                              const std::vector<WantedInput>& inputs,
                                              const std::vector<BufferLayout>& buffers) {
    std::vector<std::pair<const Varying*, std::optional<AttributeBinding>>> feeds;
    for (const WantedInput& wanted : inputs) {
        for (const auto* attributes : {&item.entry.attributes, &item.entry.instance_attributes})
            if (const Value* given = attribute_named(*attributes, wanted)) builder.used.insert(given);
        if (wanted.input.used) feeds.emplace_back(&wanted.input, feed_input(builder, item, wanted, buffers));
    }
    std::vector<AttributeBinding> bindings;
    for (auto [input, fed] : feeds) {
        // A location has one array, however many inputs name it: the last that is given.
        for (const auto& [other, other_fed] : feeds)
            if (other_fed && are_aliases(*input, *other)) fed = other_fed;
        bindings.push_back(fed ? std::move(*fed) : leave_unfed(builder, item, *input));
        bindings.back().name = input->name;
    }
    return bindings;
}

}  // namespace gsplay::planning
