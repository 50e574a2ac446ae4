#include "glsl/lower/stage_functions.hpp"

#include <algorithm>
#include <utility>

#include "glsl/lower/linking.hpp"
#include "glsl/passes/passes.hpp"
#include "glsl/spirv/slots.hpp"

namespace gsplay::glsl {
namespace {

/// One scalar of an input or output. A double has two words.
struct Component {
    std::vector<std::uint32_t> indices{};  ///< Into `Slot::vertex_type`.
    Word word{};
    std::uint32_t words = 1;
};

void add_components(const Type& type, Component at, std::uint32_t step, std::vector<Component>& all) {
    if (type.kind != Type::Kind::value) {
        const bool array = type.kind == Type::Kind::array;
        at.indices.push_back(0);
        for (; at.indices.back() < (array ? type.length : type.parts.size()); ++at.indices.back()) {
            const Type& part = type.parts[array ? 0 : at.indices.back()];
            add_components(part, at, step, all);
            at.word.number += part.locations() * step;
        }
        return;
    }
    const ValueType& value = type.value;
    at.words = value.scalar == Scalar::real64 ? 2 : 1;
    for (int i = 0; i < value.components(); ++i) {
        Component& added = all.emplace_back(at);
        if (value.columns > 1) added.indices.push_back(i / value.rows);
        if (value.rows > 1) added.indices.push_back(i % value.rows);
        added.word.number +=
            i / value.rows * (type.locations() / value.columns) * 4 + i % value.rows * at.words;
    }
}

std::vector<Component> components_in(const Slot& slot) {
    const Word first =
        slot.built_in ? Word{*slot.built_in} : Word{.number = slot.location.value_or(0) * 4 + slot.component};
    std::vector<Component> all;
    add_components(slot.vertex_type(), {.word = first}, slot.built_in ? 1 : 4, all);
    return all;
}

bool belongs_to_primitive(const Slot& slot) {
    const spv::BuiltIn which = slot.built_in.value_or(spv::BuiltInMax);
    return which == spv::BuiltInPrimitiveId || which == spv::BuiltInLayer ||
           which == spv::BuiltInViewportIndex;
}

/// Where transform feedback would record an output, in bytes.
std::optional<std::uint32_t> capture_offset(const Spirv& module, const Slot& slot) {
    if (slot.member == no_member) return module.decoration(slot.variable, spv::DecorationOffset);
    const Id block = describe(module, module.type_in(slot.variable)).innermost().id;
    return module.decoration(block, spv::DecorationOffset, slot.member);
}

/// An array of `uvec4` that the route's GLSL declares.
class WordArray {
public:
    WordArray(Spirv& module, std::string_view name, std::uint32_t vectors)
        : word_(module.intern(spv::OpTypeInt, 0, {32, 0})),
          variable_(import_variable(module, name, module.array_type(module.vector_type(word_, 4), vectors))) {
    }

    void read(Code& code, std::uint32_t place, std::uint32_t words, const Path& to) const {
        Id bits = code.load(at(code, place));
        if (words == 2)
            bits = code.value(spv::OpCompositeConstruct, code.module.vector_type(word_, 2),
                              {bits, code.load(at(code, place + 1))});
        code.store(to, code.value(spv::OpBitcast, code.type_at(to), {bits}));
    }

    void write(Code& code, std::uint32_t place, std::uint32_t words, const Path& from) const {
        const Id bits = code.value(spv::OpBitcast, code.module.vector_type(word_, words), {code.load(from)});
        for (std::uint32_t i = 0; i < words; ++i)
            code.store(at(code, place + i),
                       words == 1 ? bits : code.value(spv::OpCompositeExtract, word_, {bits, i}));
    }

private:
    [[nodiscard]] Path at(Code& code, std::uint32_t place) const {
        return code.within({variable_}, {place / 4, place % 4});
    }

    Id word_;
    Id variable_;
};

/// A stage whose inputs and outputs have become private variables.
class DetachedStage {
public:
    explicit DetachedStage(Spirv& module) : module_(module), written_(words_written_by(module)) {
        for (const Slot& slot : slots_of(module, spv::StorageClassInput))
            if (slot.read) inputs_.emplace_back(slot, make_private(module, slot, slot.name));
        for (const Slot& slot : slots_of(module, spv::StorageClassOutput))
            if (slot.used()) outputs_.emplace_back(slot, make_private(module, slot, slot.name));
        const Usage usage(module);
        for (const Id variable : module.variables_in(spv::StorageClassPrivate))
            if (usage.writes(variable)) start_values_[variable] = take_initialiser(variable);
        for (const auto& input : inputs_) take_initialiser(input.second);
        for (const spv::StorageClass storage : {spv::StorageClassInput, spv::StorageClassOutput})
            for (const Id variable : module.variables_in(storage)) module.remove_variable(variable);
    }

    [[nodiscard]] const VertexWords& written() const { return written_; }

    /// A stage starts afresh for each vertex or primitive, but a function sees what its last call left.
    void reset(Code& code) const {
        for (const auto& [variable, value] : start_values_) code.store({variable}, value);
    }

    void read_built_in(Code& code, spv::BuiltIn which, std::string_view name) const {
        for (const auto& [slot, copy] : inputs_) {
            if (slot.built_in != which) continue;
            const Id value = code.load({import_variable(module_, name, module_.int_type())});
            code.store({copy}, code.value(spv::OpBitcast, slot.type.id, {value}));
        }
    }

    /// `from` has one vertex after another.
    void read_inputs(Code& code, const WordArray& from, const VertexWords& words) const {
        for (const auto& [slot, copy] : inputs_) {
            for (const Component& component : components_in(slot)) {
                const auto place = words.places.find(component.word);
                if (place == words.places.end()) continue;
                for (std::uint32_t vertex = 0; vertex < std::max(slot.vertices, 1U); ++vertex) {
                    const Path whole = slot.vertices > 0 ? code.within({copy}, {vertex}) : Path{copy};
                    from.read(code, vertex * words.vectors() * 4 + place->second, component.words,
                              code.within(whole, component.indices));
                }
            }
        }
    }

    void write_outputs(Code& code, const WordArray& to) const {
        for (const auto& [slot, copy] : outputs_)
            for (const Component& component : components_in(slot))
                if (const auto place = written_.places.find(component.word); place != written_.places.end())
                    to.write(code, place->second, component.words, code.within({copy}, component.indices));
    }

private:
    /// Each call sets the variable itself.
    Id take_initialiser(Id variable) {
        Operands& operands = module_.variables.at(variable).operands;
        const Id value = operands.size() > 1 ? operands[1] : module_.zero(module_.type_in(variable));
        operands.resize(1);
        return value;
    }

    Spirv& module_;
    VertexWords written_;
    std::vector<std::pair<Slot, Id>> inputs_;
    std::vector<std::pair<Slot, Id>> outputs_;
    std::map<Id, Id> start_values_;  ///< Of the variables that it changes.
};

/// The functions that call one of `called`, however indirectly, and those themselves.
std::set<Id> with_callers(const Spirv& module, std::set<Id> called) {
    for (std::size_t before = 0; before != called.size();) {
        before = called.size();
        for (const Function& function : module.functions)
            for (const Instruction& each : function.body)
                if (each.op == spv::OpFunctionCall && called.contains(each[0]))
                    called.insert(function.head.id);
    }
    return called;
}

/// Follows each call that can emit with `if (found) return;`. It is only quicker, so it is left out where a
/// block may not be split or left: at a loop's head, and on the way back to it.
void return_when_found(Spirv& module, Id emit) {
    const Id truth = module.intern(spv::OpTypeBool, 0, {});
    const Id found = import_variable(module, "found", truth);
    const std::set<Id> emitting = with_callers(module, {emit});
    for (Function& function : module.functions) {
        std::map<Id, Id> merge_after;  // By each loop's continue target.
        std::set<Id> heads;
        Id block = 0;
        for (const Instruction& each : function.body) {
            if (each.op == spv::OpLabel) block = each.id;
            if (each.op != spv::OpLoopMerge) continue;
            merge_after[each[1]] = each[0];
            heads.insert(block);
        }
        std::set<Id> awaited_merges;
        std::map<Id, Id> last_part;  // Of each block that is split.
        Code code{module, function.body};
        for (const Instruction& each : std::exchange(function.body, {})) {
            function.body.push_back(each);
            if (each.op == spv::OpLabel) {
                block = each.id;
                awaited_merges.erase(block);
                if (merge_after.contains(block)) awaited_merges.insert(merge_after[block]);
            }
            if (each.op != spv::OpFunctionCall || !emitting.contains(each[0])) continue;
            if (heads.contains(block) || !awaited_merges.empty()) continue;
            const Id leave = module.new_id();
            const Id rest = last_part[block] = module.new_id();
            const Id is_found = code.load({found});
            code.statement(spv::OpSelectionMerge, {rest, spv::SelectionControlMaskNone});
            code.statement(spv::OpBranchConditional, {is_found, leave, rest});
            code.label(leave);
            if (module.definition(function.head.type).op == spv::OpTypeVoid)
                code.statement(spv::OpReturn);
            else
                code.statement(spv::OpReturnValue, {module.zero(function.head.type)});
            code.label(rest);
        }
        for (Instruction& each : function.body)
            for (std::size_t i = 1; each.op == spv::OpPhi && i < each.operands.size(); i += 2)
                if (last_part.contains(each[i])) each.operands[i] = last_part[each[i]];
    }
}

}  // namespace

VertexWords words_written_by(const Spirv& stage) {
    VertexWords words;
    for (std::uint32_t axis = 0; axis < 4; ++axis) words.places[{spv::BuiltInPosition, axis}] = axis;
    for (const Slot& slot : slots_of(stage, spv::StorageClassOutput)) {
        const std::optional<std::uint32_t> offset = capture_offset(stage, slot);
        if (!slot.written && !offset) continue;
        std::size_t captured_at = offset.value_or(0) / 4;
        for (const Component& component : components_in(slot)) {
            for (Word word = component.word; word.number < component.word.number + component.words;
                 ++word.number) {
                const std::uint32_t place = words.places.try_emplace(word, words.places.size()).first->second;
                if (!offset) continue;
                words.captured.resize(std::max(words.captured.size(), captured_at + 1));
                words.captured[captured_at++] = place;
            }
        }
    }
    return words;
}

Spirv vertex_function(Spirv vertex, std::uint32_t attribute_locations) {
    const DetachedStage stage(vertex);
    VertexWords attributes;
    for (std::uint32_t word = 0; word < attribute_locations * 4; ++word)
        attributes.places[{.number = word}] = word;
    export_function(vertex, "vertex_shader", [&](Code& code) {
        stage.reset(code);
        stage.read_built_in(code, spv::BuiltInVertexIndex, "vertex_index");
        stage.read_built_in(code, spv::BuiltInInstanceIndex, "instance_index");
        stage.read_inputs(code, WordArray(vertex, "attributes", attribute_locations), attributes);
        call(code, vertex.entry.function);
        stage.write_outputs(code, WordArray(vertex, "shaded", stage.written().vectors()));
    });
    return vertex;
}

Spirv geometry_function(Spirv geometry, const VertexWords& inputs, bool stops_early) {
    const std::uint32_t corners = geometry.mode(spv::ExecutionModeInputTrianglesAdjacency) ? 6
                                  : geometry.mode(spv::ExecutionModeInputLinesAdjacency)   ? 4
                                  : geometry.mode(spv::ExecutionModeTriangles)             ? 3
                                  : geometry.mode(spv::ExecutionModeInputLines)            ? 2
                                                                                           : 1;
    const DetachedStage stage(geometry);
    const Id emit_vertex = import_function(geometry, "emit_vertex");
    const Id end_primitive = import_function(geometry, "end_primitive");
    const Id emit = add_function(geometry, [&](Code& code) {
        stage.write_outputs(code, WordArray(geometry, "vertex", stage.written().vectors()));
        call(code, emit_vertex);
    });
    const Id nothing = geometry.intern(spv::OpTypeVoid, 0, {});
    for (Function& function : geometry.functions)
        for (Instruction& each : function.body)
            if (each.op == spv::OpEmitVertex || each.op == spv::OpEndPrimitive)
                each = {spv::OpFunctionCall,
                        nothing,
                        geometry.new_id(),
                        {each.op == spv::OpEmitVertex ? emit : end_primitive}};
    if (stops_early) return_when_found(geometry, emit);

    export_function(geometry, "geometry_shader", [&](Code& code) {
        stage.reset(code);
        stage.read_built_in(code, spv::BuiltInPrimitiveId, "primitive_index");
        stage.read_built_in(code, spv::BuiltInInvocationId, "invocation_index");
        stage.read_inputs(code, WordArray(geometry, "corners", corners * inputs.vectors()), inputs);
        call(code, geometry.entry.function);
    });
    return geometry;
}

Spirv output_function(Spirv stage, std::uint32_t mesh_vertices, const VertexWords& words) {
    remove_feedback_layout(stage);
    std::vector<Slot> outputs = slots_of(stage, spv::StorageClassOutput);
    std::erase_if(outputs, belongs_to_primitive);
    Id index = 0;
    if (mesh_vertices > 0) {
        index = import_variable(stage, "output_index", stage.int_type());
        for (const Id output : stage.variables_in(spv::StorageClassOutput))
            stage.variables[output].type = stage.intern(
                spv::OpTypePointer, 0,
                {spv::StorageClassOutput, stage.array_type(stage.type_in(output), mesh_vertices)});
    }
    export_function(stage, "write_outputs", [&](Code& code) {
        const WordArray vertex(stage, "vertex", words.vectors());
        for (const Slot& output : outputs) {
            for (const Component& component : components_in(output)) {
                const auto place = words.places.find(component.word);
                if (place == words.places.end()) continue;
                Path path = output.path(code, component.indices);
                if (index != 0) path.indices.insert(path.indices.begin(), code.load({index}));
                vertex.read(code, place->second, component.words, path);
            }
        }
    });
    return stage;
}

std::vector<spv::BuiltIn> read_primitive_values_as_varyings(Spirv& fragment, std::uint32_t first_location) {
    std::vector<spv::BuiltIn> values;
    for (const Slot& input : slots_of(fragment, spv::StorageClassInput)) {
        if (!input.built_in || !belongs_to_primitive(input)) continue;
        fragment.undecorate(input.variable, spv::DecorationBuiltIn);
        fragment.decorate(input.variable, spv::DecorationFlat);
        fragment.decorate(input.variable, spv::DecorationLocation, {first_location++});
        fragment.set_name(input.variable, input.name.substr(input.name.find('_') + 1));
        values.push_back(*input.built_in);
    }
    return values;
}

}  // namespace gsplay::glsl
