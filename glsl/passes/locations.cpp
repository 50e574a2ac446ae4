#include <fmt/core.h>

#include <algorithm>

#include "glsl/passes/packing.hpp"
#include "glsl/reflect/checks.hpp"
#include "glsl/reflect/interface.hpp"
#include "glsl/text/limits.hpp"

namespace gsplay::glsl {
namespace {

/// The location of each variable: the one that it has, or else the first free ones in order of declaration.
std::map<Id, std::uint32_t> choose_locations(const std::vector<Slot>& slots) {
    std::map<Id, int> sizes;
    for (const Slot& slot : slots) sizes[slot.variable] += static_cast<int>(slot.vertex_type().locations());
    // The members of a block with no locations stay together, so the first asks for room for all.
    std::vector<Id> variables;
    std::vector<Varying> wanted;
    for (const Slot& slot : slots) {
        if (!slot.location && std::ranges::count(variables, slot.variable) > 0) continue;
        const int size =
            slot.location ? static_cast<int>(slot.vertex_type().locations()) : sizes[slot.variable];
        variables.push_back(slot.variable);
        wanted.push_back({slot.name, {.array_size = size}, slot.location});
    }
    std::map<Id, std::uint32_t> chosen;
    const std::vector<int> locations = locations_of(wanted);
    for (std::size_t i = 0; i < variables.size(); ++i) chosen.emplace(variables[i], locations[i]);
    return chosen;
}

/// One location of a vertex input: the input, or one of its elements or columns.
struct InputColumn {
    Slot input;
    std::vector<std::uint32_t> indices{};
};

/// `column` as a value of another type: cut short, or filled up from (0, 0, 0, 1).
Id read_column_as(Code& code, const InputColumn& column, Id type) {
    Spirv& module = code.module;
    const Path path = column.input.path(code, column.indices);
    const Id scalar = module.length_of(type) > 0 ? module.part_of(type, 0) : type;
    const Id one = scalar == module.float_type() ? module.float_constant(1)
                                                 : module.intern(spv::OpConstant, scalar, {1});
    const auto rows = static_cast<std::uint32_t>(column.input.type.innermost().value.rows);
    Operands parts;
    for (std::uint32_t i = 0; i < std::max(module.length_of(type), 1U); ++i) {
        const Path from = rows > 1 ? code.within(path, {i}) : path;
        parts.push_back(i < rows ? code.load(from) : i == 3 ? one : module.zero(scalar));
        if (i < rows && code.type_at(from) != scalar)
            parts[i] = code.value(spv::OpBitcast, scalar, {parts[i]});
    }
    return parts.size() > 1 ? code.value(spv::OpCompositeConstruct, type, parts) : parts[0];
}

/// OpenGL lets vertex inputs share a location, and Vulkan does not. An input that a later one covers becomes
/// a copy of what is fed there, and what is left of it moves to a free place.
void separate_shared_locations(Unit& unit) {
    Spirv& module = unit.module;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<InputColumn>> places;
    for (const Slot& input : declared_slots(unit, spv::StorageClassInput)) {
        if (!input.location || !input.read) continue;
        std::vector<std::uint32_t> lengths;
        for (const Type* array = &input.type; array->length > 0; array = array->parts.data())
            lengths.push_back(array->length);
        if (const int columns = input.type.innermost().value.columns; columns > 1) lengths.push_back(columns);
        std::uint32_t location = *input.location;
        for (const auto& indices : all_indices(lengths))
            places[{location++, input.component}].push_back({input, indices});
    }
    std::map<Id, Id> copies;
    for (auto& [place, columns] : places) {
        // The plan feeds inputs that start together alike, so the widest has all that there is.
        if (columns.front().input.location == columns.back().input.location)
            std::ranges::stable_sort(
                columns, {}, [](const InputColumn& each) { return each.input.type.innermost().value.rows; });
        for (std::size_t i = 0; i + 1 < columns.size(); ++i) {
            const Slot& covered = columns[i].input;
            if (!copies.contains(covered.variable))
                copies[covered.variable] = make_private(module, covered, covered.name + "_copy");
            module.undecorate(covered.variable, spv::DecorationLocation);
        }
    }
    at_start(module, [&](Code& code) {
        for (const auto& [place, columns] : places) {
            for (const InputColumn& column : columns) {
                if (!copies.contains(column.input.variable)) continue;
                const Path copy = code.within({copies[column.input.variable]}, column.indices);
                code.store(copy, read_column_as(code, columns.back(), code.type_at(copy)));
            }
        }
    });
}

/// A block whose members have locations must not have one itself.
void set_location(Spirv& module, Id variable, std::uint32_t location) {
    const Id inner = innermost_type(module, variable).id;
    if (!module.decoration(inner, spv::DecorationLocation, 0))
        module.decorate(variable, spv::DecorationLocation, {location});
}

void add_color_output(Spirv& module, const Path& color, std::uint32_t location) {
    const Id output =
        module.add_variable(module.vector_type(module.float_type(), 4), spv::StorageClassOutput,
                            location == 0 ? "frag_color" : fmt::format("frag_color{}", location));
    module.decorate(output, spv::DecorationLocation, {location});
    before_outputs_are_taken(module, [&](Code& code) { code.store({output}, code.load(color)); });
}

void replace_predefined_color(Spirv& module, const Slot& color, std::uint32_t color_count) {
    const Usage usage(module);
    const Id copy = make_private(module, color, color.type.length > 0 ? "frag_data" : "color_for_all");
    module.remove_variable(color.variable);
    for (std::uint32_t i = 0; i < color_count && color.written; ++i) {
        if (color.type.length == 0) add_color_output(module, {copy}, i);
        if (i < color.type.length && usage.writes(color.variable, {i}))
            add_color_output(module, {copy, {module.int_constant(i)}}, i);
    }
}

/// Reading another invocation's outputs, or interpolating by hand, needs the variables themselves.
bool can_pack(const Unit& producer, const Unit* consumer) {
    if (consumer == nullptr) return true;
    if (producer.stage == Stage::tess_control || consumer->stage < Stage::geometry) return false;
    return !consumer->module.has(spv::CapabilityInterpolationFunction);
}

bool fits_unpacked(const Spirv& producer, const std::vector<Connection>& connections,
                   std::map<Id, std::uint32_t> ends) {
    std::uint32_t built_in_words = 0;
    for (const Slot& slot : slots_of(producer, spv::StorageClassOutput))
        if (slot.built_in) built_in_words += slot.type.words();
    std::uint64_t words = built_in_words;
    bool has_spare = false;
    for (const Connection& each : connections) {
        ends[each.output.variable] += each.output.vertex_type().locations();
        words += each.output.vertex_type().words();
        has_spare |= !each.input && !each.captured;
    }
    const std::uint32_t vertices = producer.mode_number(spv::ExecutionModeOutputVertices, 1);
    if (has_spare && vertices * words > limits::sure_total_components) return false;
    return std::ranges::all_of(ends, [&](const auto& end) {
        return std::uint64_t{end.second} * 4 + built_in_words <= limits::sure_components;
    });
}

/// Whether each variable that is read has its like on the other side, so that locations alone can join them.
bool declared_alike(const Spirv& producer, const Spirv* consumer,
                    const std::vector<Connection>& connections) {
    return std::ranges::all_of(connections, [&](const Connection& each) {
        const Slot& output = each.output;
        if (!output.blocks.empty()) return false;
        if (!each.input) return true;
        return output.member == each.input->member &&
               same_shape(innermost_type(producer, output.variable),
                          innermost_type(*consumer, each.input->variable));
    });
}

/// An input that nothing writes reads zero.
void detach_unfed_inputs(Unit& consumer, const std::vector<Slot>& outputs,
                         std::vector<Connection>& connections) {
    std::set<Id> fed;
    const std::vector<Slot> inputs = declared_slots(consumer, spv::StorageClassInput);
    for (const Slot& input : inputs) {
        if (!input.read) continue;
        const Slot* output = output_feeding(input, outputs);
        if (output != nullptr && output->written) {
            connections[output - outputs.data()].input = input;
            fed.insert(input.variable);
        } else {
            make_private(consumer.module, input, input.name);
        }
    }
    for (const Slot& input : inputs)
        if (!fed.contains(input.variable)) consumer.module.remove_variable(input.variable);
}

}  // namespace

void bind_locations(Unit& unit, const BoundLocations& locations) {
    Spirv& module = unit.module;
    if (unit.stage == Stage::vertex && !locations.inputs.empty())
        for (const Slot& input : declared_slots(unit, spv::StorageClassInput))
            if (const auto bound = locations.inputs.find(input.name);
                bound != locations.inputs.end() && !input.location)
                module.decorate(input.variable, spv::DecorationLocation,
                                {static_cast<std::uint32_t>(bound->second)});
    if (unit.stage != Stage::fragment || locations.outputs.empty()) return;
    for (const Slot& output : declared_slots(unit, spv::StorageClassOutput)) {
        const auto bound = locations.outputs.find(output.name);
        if (bound == locations.outputs.end() || output.location) continue;
        module.decorate(output.variable, spv::DecorationLocation,
                        {static_cast<std::uint32_t>(bound->second.location)});
        if (bound->second.index > 0) module.decorate(output.variable, spv::DecorationIndex, {1});
    }
}

void locate_first_inputs(Unit& unit) {
    if (unit.stage == Stage::vertex) separate_shared_locations(unit);
    const Usage usage(unit.module);
    for (const Slot& input : declared_slots(unit, spv::StorageClassInput))
        if (!usage.reads(input.variable)) unit.module.remove_variable(input.variable);
    for (const auto& [variable, location] : choose_locations(declared_slots(unit, spv::StorageClassInput)))
        set_location(unit.module, variable, location);
}

void locate_fragment_outputs(Unit& unit, int color_count) {
    Spirv& module = unit.module;
    for (const auto& [variable, location] : choose_locations(declared_slots(unit, spv::StorageClassOutput)))
        set_location(module, variable, location);
    for (const Slot& output : slots_of(module, spv::StorageClassOutput)) {
        if (output.predefined() && !output.built_in) {
            replace_predefined_color(module, output, static_cast<std::uint32_t>(std::max(color_count, 1)));
        } else if (!output.written) {
            if (output.read) make_private(module, output, output.name);
            module.remove_variable(output.variable);
        }
    }
}

PackedOutputs connect_stages(Unit& producer, Unit* consumer, const std::vector<std::string>& captured) {
    const std::vector<Slot> outputs = declared_slots(producer, spv::StorageClassOutput);
    std::vector<Connection> connections;
    for (const Slot& output : outputs) {
        const auto is_captured = [&](const Leaf& leaf) {
            return std::ranges::count(captured, leaf.name) > 0;
        };
        connections.push_back(
            {.output = output, .captured = std::ranges::any_of(output.leaves(), is_captured)});
    }
    if (consumer != nullptr) detach_unfed_inputs(*consumer, outputs, connections);

    Spirv* next = consumer != nullptr ? &consumer->module : nullptr;
    const std::map<Id, std::uint32_t> locations = choose_locations(outputs);
    if (can_pack(producer, consumer) && !(fits_unpacked(producer.module, connections, locations) &&
                                          declared_alike(producer.module, next, connections)))
        return pack_varyings(producer.module, next, connections);

    for (const auto& [variable, location] : locations) set_location(producer.module, variable, location);
    for (const Connection& each : connections)
        if (each.input) set_location(*next, each.input->variable, locations.at(each.output.variable));
    return {};
}

}  // namespace gsplay::glsl
