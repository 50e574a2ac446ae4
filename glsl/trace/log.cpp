#include "glsl/trace/log.hpp"

#include <algorithm>
#include <utility>

#include "glsl/spirv/slots.hpp"

namespace gsplay::glsl {
namespace {

// GLSL keeps names with two underscores for the implementation.
constexpr std::string_view log_name = "gsplay__log";
constexpr std::string_view column_name = "gsplay__x";
constexpr std::string_view row_name = "gsplay__y";

/// Each stage hands the next an `ivec4` with these.
enum Passed : std::uint32_t { passed_instance, passed_number, passed_emit, passed_layer };
/// `passed_emit` has the invocation above the count of vertices.
constexpr std::uint32_t emitted_bits = 16;

Id bool_type(Spirv& module) {
    return module.intern(spv::OpTypeBool, 0, {});
}

/// The output of one stage and the input of the next that carry coordinates. A port's are joined by location,
/// and others by name.
std::pair<Id, Id> add_passed_varying(Unit& producer, Unit& consumer, bool ported) {
    const std::uint32_t location =
        std::max(locations_used(slots_of(producer.module, spv::StorageClassOutput)),
                 locations_used(slots_of(consumer.module, spv::StorageClassInput)));
    const std::string name = "gsplay__from_" + std::to_string(static_cast<int>(producer.stage));
    const auto add = [&](Unit& unit, spv::StorageClass storage, std::uint32_t vertices) {
        Spirv& module = unit.module;
        const Id type = module.vector_type(module.int_type(), 4);
        const Id variable =
            module.add_variable(vertices > 0 ? module.array_type(type, vertices) : type, storage, name);
        if (consumer.stage == Stage::fragment) module.decorate(variable, spv::DecorationFlat);
        if (ported) module.decorate(variable, spv::DecorationLocation, {location});
        return variable;
    };
    const bool controls = producer.stage == Stage::tess_control;
    return {add(producer, spv::StorageClassOutput,
                controls ? producer.module.mode_number(spv::ExecutionModeOutputVertices) : 0),
            add(consumer, spv::StorageClassInput, input_vertices(consumer))};
}

Id load_passed(Code& code, Id input, Passed part, std::uint32_t corner = 0) {
    if (input == 0) return code.module.int_constant(0);
    if (code.module.entry.model == spv::ExecutionModelFragment)
        return code.load(code.within({input}, {part}));
    return code.load(code.within({input}, {corner, part}));
}

Id variable_named(const Spirv& module, std::string_view name) {
    for (const auto& variable : module.variables)
        if (module.name(variable.first) == name) return variable.first;
    return 0;
}

}  // namespace

Id load_built_in(Code& code, spv::BuiltIn which, Id type, spv::BuiltIn or_else) {
    Spirv& module = code.module;
    for (const Id input : module.variables_in(spv::StorageClassInput)) {
        const auto found = module.decoration(input, spv::DecorationBuiltIn);
        if (found != which && found != or_else) continue;
        if (std::ranges::count(module.entry.interface, input) == 0) module.entry.interface.push_back(input);
        return code.load({input});
    }
    const Id input = module.add_variable(type, spv::StorageClassInput, "gl_Coordinate");
    module.decorate(input, spv::DecorationBuiltIn, {which});
    if (which == spv::BuiltInPrimitiveId && module.entry.model == spv::ExecutionModelFragment) {
        module.decorate(input, spv::DecorationFlat);
        module.require(spv::CapabilityGeometry);
    }
    return code.load({input});
}

std::uint32_t input_vertices(const Unit& unit) {
    for (const Slot& input : slots_of(unit.module, spv::StorageClassInput))
        if (input.vertices > 0) return input.vertices;
    if (unit.stage != Stage::geometry) return unit.stage == Stage::fragment ? 0 : 32;
    return unit.module.mode(spv::ExecutionModeInputTrianglesAdjacency) ? 6
           : unit.module.mode(spv::ExecutionModeInputLinesAdjacency)   ? 4
           : unit.module.mode(spv::ExecutionModeTriangles)             ? 3
           : unit.module.mode(spv::ExecutionModeInputLines)            ? 2
                                                                       : 1;
}

Id StageLog::word_type() {
    return unit.module.intern(spv::OpTypeInt, 0, {32, 0});
}

Id StageLog::word(std::uint32_t value) {
    return unit.module.intern(spv::OpConstant, word_type(), {value});
}

Id StageLog::truth(bool value) {
    return unit.module.intern(value ? spv::OpConstantTrue : spv::OpConstantFalse, bool_type(unit.module), {});
}

std::vector<Id> StageLog::words_of(Code& code, Id value, Id type) {
    Spirv& module = unit.module;
    const Instruction scalar = module.definition(type);
    if (scalar.op == spv::OpTypeBool)
        return {code.value(spv::OpSelect, word_type(), {value, word(1), word(0)})};
    if (scalar.op == spv::OpTypeInt || scalar.op == spv::OpTypeFloat) {
        if (describe(module, type).words() == 1)
            return {type == word_type() ? value : code.value(spv::OpBitcast, word_type(), {value})};
        const Id halves = module.vector_type(word_type(), 2);
        return words_of(code, code.value(spv::OpBitcast, halves, {value}), halves);
    }
    std::vector<Id> words;
    for (std::uint32_t i = 0; i < module.length_of(type); ++i) {
        const Id part = module.part_of(type, i);
        for (const Id each : words_of(code, code.value(spv::OpCompositeExtract, part, {value, i}), part))
            words.push_back(each);
    }
    return words;
}

Id StageLog::private_word(Id& variable) {
    if (variable == 0)
        variable = unit.module.add_variable(word_type(), spv::StorageClassPrivate, "", word(0));
    return variable;
}

Id StageLog::coordinate(Code& code, Coordinate which) {
    return code.load({private_word(coordinates_[which])});
}

Id StageLog::vertex_at(Code& code, std::uint32_t corner) {
    return code.load({private_word(corners_[corner])});
}

std::uint32_t StageLog::reserve(std::uint32_t words) {
    layout_.records += words;
    return layout_.records - words;
}

Id StageLog::buffer() {
    if (buffer_ != 0) return buffer_;
    Spirv& module = unit.module;
    module.version = std::max(module.version, spirv_version(1, 3));
    const Id array = module.define(spv::OpTypeRuntimeArray, 0, {word_type()});
    module.decorate(array, spv::DecorationArrayStride, {4});
    const Id block = module.define(spv::OpTypeStruct, 0, {array});
    module.decorate(block, spv::DecorationBlock);
    module.decorate(block, spv::DecorationOffset, {0}, 0);
    return buffer_ = module.add_variable(block, spv::StorageClassStorageBuffer, log_name);
}

Id StageLog::pointer_to(Code& code, Id place) {
    return code.pointer({buffer(), {unit.module.int_constant(0), place}});
}

Id StageLog::load(Code& code, Id place) {
    return code.value(spv::OpLoad, word_type(), {pointer_to(code, place)});
}

Id StageLog::call_if(Code& code, std::pair<spv::Op, std::size_t> kind, const std::vector<Id>& arguments,
                     bool gives_word, const Body& body) {
    Spirv& module = unit.module;
    const Id result = gives_word ? word_type() : module.intern(spv::OpTypeVoid, 0, {});
    Function& function = functions_[kind];
    if (function.head.id == 0) {
        Operands signature{result, bool_type(module)};
        signature.resize(arguments.size() + 1, word_type());
        function.head = {spv::OpFunction,
                         result,
                         module.new_id(),
                         {spv::FunctionControlMaskNone, module.intern(spv::OpTypeFunction, 0, signature)}};
        Code inner{module, function.body};
        std::vector<Id> parameters;
        for (std::size_t i = 1; i < signature.size(); ++i)
            parameters.push_back(inner.value(spv::OpFunctionParameter, signature[i], {}));
        inner.label(module.new_id());
        const Id given =
            !gives_word
                ? 0
                : inner.value(spv::OpVariable,
                              module.intern(spv::OpTypePointer, 0, {spv::StorageClassFunction, result}),
                              {spv::StorageClassFunction});
        if (gives_word) inner.statement(spv::OpStore, {given, word(UINT32_MAX)});
        inner.only_if(parameters[0], [&] {
            const Id value = body(inner, {parameters.begin() + 1, parameters.end()});
            if (gives_word) inner.statement(spv::OpStore, {given, value});
        });
        if (gives_word)
            inner.statement(spv::OpReturnValue, {inner.value(spv::OpLoad, result, {given})});
        else
            inner.statement(spv::OpReturn);
    }
    Operands operands{function.head.id};
    for (const Id argument : arguments) operands.push_back(argument);
    return code.value(spv::OpFunctionCall, result, operands);
}

void StageLog::store(Code& code, Id condition, Id place, const std::vector<Id>& words) {
    // A function has at most 255 parameters.
    constexpr std::size_t most_words = 128;
    for (std::size_t first = 0; first < words.size(); first += most_words) {
        std::vector<Id> arguments{
            condition, first == 0 ? place : code.value(spv::OpIAdd, word_type(), {place, word(first)})};
        for (std::size_t i = first; i < std::min(words.size(), first + most_words); ++i)
            arguments.push_back(words[i]);
        call_if(code, {spv::OpStore, arguments.size()}, arguments, false,
                [&](Code& inner, const std::vector<Id>& given) {
                    for (std::uint32_t i = 1; i < given.size(); ++i) {
                        const Id at = i == 1 ? given[0]
                                             : inner.value(spv::OpIAdd, word_type(), {given[0], word(i - 1)});
                        inner.statement(spv::OpStore, {pointer_to(inner, at), given[i]});
                    }
                    return Id{};
                });
    }
}

Id StageLog::atomic(Code& code, Id condition, spv::Op op, Id place, Id value) {
    return call_if(code, {op, 0}, {condition, place, value}, true,
                   [&](Code& inner, const std::vector<Id>& given) {
                       return inner.value(op, word_type(),
                                          {pointer_to(inner, given[0]), word(spv::ScopeDevice),
                                           word(spv::MemorySemanticsMaskNone), given[1]});
                   });
}

void StageLog::append(Code& code, Id condition, const std::vector<Id>& words) {
    Spirv& module = unit.module;
    const Id size = word(words.size());
    const Id before = atomic(code, condition, spv::OpAtomicIAdd, word(0), size);
    // Later stages may still reserve words, so the start of the records is a constant that `finish` sets.
    if (first_record_ == 0) first_record_ = module.define(spv::OpConstant, word_type(), {0});
    if (room_ == 0) room_ = module.define(spv::OpConstant, word_type(), {0});
    const Id end = code.value(spv::OpIAdd, word_type(), {before, size});
    const Id fits = code.value(spv::OpLogicalAnd, bool_type(module),
                               {code.value(spv::OpULessThan, bool_type(module), {before, room_}),
                                code.value(spv::OpULessThanEqual, bool_type(module), {end, room_})});
    store(code, fits, code.value(spv::OpIAdd, word_type(), {first_record_, before}), words);
}

void StageLog::discard(Code& code, Id condition) {
    call_if(code, {spv::OpKill, 0}, {condition}, false, [](Code& inner, const std::vector<Id>&) {
        inner.statement(spv::OpKill);
        return Id{};
    });
}

ProgramLog::ProgramLog(Units& units) {
    for (Unit& unit : units)
        if (unit.stage <= Stage::fragment) stages.emplace_back(unit, layout);
}

void ProgramLog::find_coordinates(StageLog& log, const StageLog* before, Id passed) {
    Spirv& module = log.unit.module;
    const Stage stage = log.unit.stage;
    at_start(module, [&](Code& code) {
        const auto built_in = [&](spv::BuiltIn which, spv::BuiltIn or_else = spv::BuiltInMax) {
            return load_built_in(code, which, module.int_type(), or_else);
        };
        const auto value_of = [&](Coordinate which) -> Id {
            const bool fragment = stage == Stage::fragment;
            switch (which) {
                case Coordinate::instance:
                    return stage == Stage::vertex
                               ? built_in(spv::BuiltInInstanceIndex, spv::BuiltInInstanceId)
                               : load_passed(code, passed, passed_instance);
                case Coordinate::vertex:
                    return stage == Stage::vertex ? built_in(spv::BuiltInVertexIndex, spv::BuiltInVertexId)
                                                  : 0;
                case Coordinate::primitive:
                    if (before == nullptr) return 0;
                    return fragment && before->unit.stage != Stage::vertex
                               ? load_passed(code, passed, passed_number)
                               : built_in(spv::BuiltInPrimitiveId);
                case Coordinate::invocation:
                    if (stage == Stage::geometry || stage == Stage::tess_control)
                        return built_in(spv::BuiltInInvocationId);
                    return !fragment
                               ? 0
                               : code.with_constant(spv::OpShiftRightLogical,
                                                    load_passed(code, passed, passed_emit), emitted_bits);
                case Coordinate::emitted:
                    return !fragment
                               ? 0
                               : code.with_constant(spv::OpBitwiseAnd, load_passed(code, passed, passed_emit),
                                                    (1 << emitted_bits) - 1);
                case Coordinate::layer: return fragment ? load_passed(code, passed, passed_layer) : 0;
                default: return 0;
            }
        };
        const auto set = [&](Id variable, Id value) {
            if (value != 0) code.store({variable}, code.value(spv::OpBitcast, log.word_type(), {value}));
        };
        for (const auto& [which, variable] : log.coordinates_) set(variable, value_of(which));
        for (const auto& [corner, variable] : log.corners_)
            set(variable, load_passed(code, passed, passed_number, corner));
    });
    if (stage == Stage::fragment)
        for (const auto& [which, variable] : log.coordinates_)
            if (which == Coordinate::x || which == Coordinate::y)
                module.set_name(variable, which == Coordinate::x ? column_name : row_name);
    if (stage != Stage::geometry || !log.coordinates_.contains(Coordinate::emitted)) return;
    const Id count = log.coordinates_[Coordinate::emitted];
    before_outputs_are_taken(module, [&](Code& code) {
        code.store({count}, code.value(spv::OpIAdd, log.word_type(), {code.load({count}), log.word(1)}));
    });
}

void ProgramLog::pass_coordinates(StageLog& log, Id output) {
    Spirv& module = log.unit.module;
    const Stage stage = log.unit.stage;
    const std::optional<Slot> layer = find_built_in(module, spv::StorageClassOutput, spv::BuiltInLayer);
    before_outputs_are_taken(module, [&](Code& code) {
        const auto number = [&](Coordinate which) {
            return code.value(spv::OpBitcast, module.int_type(), {log.coordinate(code, which)});
        };
        Operands parts{number(Coordinate::instance),
                       number(stage == Stage::vertex ? Coordinate::vertex : Coordinate::primitive),
                       module.int_constant(0),
                       layer && layer->written ? code.load(layer->path(code)) : module.int_constant(0)};
        if (stage == Stage::geometry)
            parts[passed_emit] = code.value(
                spv::OpBitwiseOr, module.int_type(),
                {code.with_constant(spv::OpShiftLeftLogical, number(Coordinate::invocation), emitted_bits),
                 number(Coordinate::emitted)});
        Path path{output};
        if (stage == Stage::tess_control)
            path.indices.push_back(load_built_in(code, spv::BuiltInInvocationId, module.int_type()));
        code.store(path,
                   code.value(spv::OpCompositeConstruct, module.vector_type(module.int_type(), 4), parts));
    });
}

void ProgramLog::finish(std::uint32_t record_words, bool ported) {
    layout.words = layout.records + record_words;
    std::size_t last_asking = 0;
    for (std::size_t i = 0; i < stages.size(); ++i)
        if (!stages[i].coordinates_.empty() || !stages[i].corners_.empty()) last_asking = i;
    Id input = 0;
    for (std::size_t i = 0; i < stages.size(); ++i) {
        StageLog& log = stages[i];
        Spirv& module = log.unit.module;
        // A geometry shader has no streams but 0, which is the same as none.
        edit_functions(module, [](Code&, Instruction& each) {
            if (each.op == spv::OpEmitStreamVertex) each = {spv::OpEmitVertex};
        });
        const auto [output, next_input] =
            i < last_asking ? add_passed_varying(log.unit, stages[i + 1].unit, ported) : std::pair<Id, Id>();
        if (output != 0) pass_coordinates(log, output);
        find_coordinates(log, i > 0 ? &stages[i - 1] : nullptr, std::exchange(input, next_input));
        for (auto& [kind, function] : log.functions_) module.functions.push_back(std::move(function));
        if (log.room_ == 0) continue;
        module.edit_definition(log.first_record_).operands = {layout.records};
        module.edit_definition(log.room_).operands = {record_words};
    }
}

void bind_log(Units& units, LogLayout& layout) {
    for (const Unit& unit : units)
        for (const auto& variable : unit.module.variables)
            if (const auto binding = unit.module.decoration(variable.first, spv::DecorationBinding))
                layout.binding = std::max(layout.binding, *binding + 1);
    for (Unit& unit : units) {
        Spirv& module = unit.module;
        if (const Id log = variable_named(module, log_name)) {
            module.decorate(log, spv::DecorationDescriptorSet, {layout.set});
            module.decorate(log, spv::DecorationBinding, {layout.binding});
        }
        // The shader's own `gl_FragCoord` may have another origin, which the passes have seen to by now.
        for (const std::uint32_t axis : {0U, 1U}) {
            const Id variable = variable_named(module, axis == 0 ? column_name : row_name);
            if (variable == 0) continue;
            at_start(module, [&](Code& code) {
                const Id place =
                    load_built_in(code, spv::BuiltInFragCoord, module.vector_type(module.float_type(), 4));
                const Id part = code.value(spv::OpCompositeExtract, module.float_type(), {place, axis});
                code.store({variable}, code.value(spv::OpConvertFToU, module.type_in(variable), {part}));
            });
        }
    }
}

}  // namespace gsplay::glsl
