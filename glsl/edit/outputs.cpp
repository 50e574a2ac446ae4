#include <fmt/format.h>

#include <algorithm>

#include "glsl/edit/steps.hpp"
#include "glsl/reflect/stale_outputs.hpp"
#include "glsl/reflect/strips.hpp"
#include "glsl/text/tokens.hpp"

namespace gsplay::glsl::edit {
namespace {

/// An output, or one element of a built-in array, whose length the shader may leave open.
struct Output {
    std::string type;
    std::string access;
    std::string name;  ///< Fit for a variable of its own.
};

std::vector<Output> outputs_in(const Shader& shader, const std::vector<Slot>& slots) {
    std::vector<Output> outputs;
    for (const Slot& slot : slots) {
        const std::string access = shader.access(slot);
        std::string name = slot.predefined() ? access.substr(3) : access;
        std::ranges::replace(name, '.', '_');
        if (!slot.predefined() || slot.type.length == 0)
            outputs.push_back({spelling(slot.type), access, name});
        for (std::uint32_t i = 0; slot.predefined() && i < slot.type.length; ++i)
            outputs.push_back({"float", fmt::format("{}[{}]", access, i), name + std::to_string(i)});
    }
    return outputs;
}

/// Puts lines before a lexeme that begins a statement or ends a block.
void insert_statements(File& file, std::size_t lexeme, const std::string& lines, const std::string& indent) {
    if (file.starts_line(lexeme)) return file.insert(file.line_begin(lexeme), indented(lines, indent));
    file.insert(file.lexemes[lexeme].begin,
                "\n" + indented(lines, file.indent(lexeme) + "    ") + file.indent(lexeme));
}

void end_main_with(StageFiles& text, const std::string& lines) {
    const Statement& main = *text.function("main");
    const Word& end = main.words.back();
    if (std::ranges::count(main.words, "return", &Word::text) == 0 && end.file->at(end.lexeme) == "}")
        return insert_statements(*end.file, end.lexeme, lines, end.file->indent(end.lexeme) + "    ");
    const std::string name = text.free_name("opengl_main");
    text.rename_all("main", name);
    text.main_file().insert(text.main_file().bytes.size(),
                            fmt::format("\nvoid main() {{\n    {}();\n{}}}\n", name, indented(lines)));
}

/// Unused built-in outputs count against the device's limit too, unless the shader leaves them out.
void trim_built_in_outputs(Shader& shader, const Wishes& wishes) {
    constexpr std::uint32_t sure_total_components = 1024;
    std::uint32_t components = 0;
    std::string members;
    for (const Slot& slot : slots_of(shader.module, spv::StorageClassOutput)) {
        components += slot.predefined() ? 0 : 4 * slot.vertex_type().locations();
        if (!slot.built_in || *slot.built_in > spv::BuiltInCullDistance) continue;
        if (slot.used() || slot.built_in == spv::BuiltInPosition ||
            (slot.built_in == spv::BuiltInPointSize && wishes.options.draws_points))
            members += fmt::format(" {} {}{};", name_of(slot.type.innermost().value), slot.name,
                                   slot.type.length > 0 ? fmt::format("[{}]", slot.type.length) : "");
    }
    if (members.empty())
        members =
            wishes.options.draws_points ? " vec4 gl_Position; float gl_PointSize;" : " vec4 gl_Position;";
    const std::uint32_t vertices =
        shader.module.mode(spv::ExecutionModeOutputVertices).value_or(Operands{0}).at(0);
    if (vertices * (components + 7) <= sure_total_components || shader.text.mentions("gl_PerVertex")) return;
    shader.text.declare_for(
        {"gl_Position", "gl_PointSize", "gl_ClipDistance", "gl_CullDistance", "EmitVertex", "EndPrimitive"},
        fmt::format("out gl_PerVertex {{{} }};  // the others would count against Vulkan's limit\n\n",
                    members));
}

/// As the shader writes it, so that it follows a macro.
std::string limit_as_written(StageFiles& text, std::uint32_t limit) {
    const auto places = text.places_of("max_vertices");
    if (places.size() != 1) return std::to_string(limit);
    const auto [file, at] = places[0];
    return !file->lexemes[at].in_directive && is_among(file->at(at + 3), ") ,")
               ? std::string(file->at(at + 2))
               : std::to_string(limit);
}

bool emits(const Spirv& module, const Instruction& instruction) {
    return instruction.op == spv::OpEmitVertex ||
           (instruction.op == spv::OpFunctionCall &&
            std::ranges::any_of(module.function(instruction[0]).body,
                                [&](const Instruction& each) { return emits(module, each); }));
}

/// False where `main` alone writes the outputs, and before anything is emitted.
bool may_change_within_strip(const Spirv& module, const std::vector<Slot>& outputs) {
    const Pointers pointers = trace_pointers(module);
    for (const Function& function : module.functions) {
        bool late = function.head.id != module.entry.function;
        for (const Instruction& each : function.body) {
            late = late || each.op == spv::OpLoopMerge || emits(module, each);
            for (const PointerUse& use : pointer_uses(each, pointers))
                if (late && use.writes && std::ranges::any_of(outputs, [&](const Slot& slot) {
                        return slot.holds(module, *use.path);
                    }))
                    return true;
        }
    }
    return false;
}

/// Stands between a geometry shader and its `EmitVertex`.
class Emitter {
public:
    Emitter(Shader& shader, const Wishes& wishes)
        : shader_(shader), text_(shader.text), state_(state_lines(shader, wishes)) {
        const std::uint32_t limit =
            shader.module.mode(spv::ExecutionModeOutputVertices).value_or(Operands{0}).at(0);
        if (shader.decompiled) return;
        if (limit == 0 || text_.mentions("EmitStreamVertex"))
            throw Unsafe("it has streams, or emits nothing");
        if (may_pass_max_vertices(shader.module)) {
            const std::string count = text_.free_name("emitted_vertices");
            globals_ = fmt::format("int {} = 0;\n\n", count);
            counting_ = fmt::format("if (++{} > {}) return;  // OpenGL drops vertices past max_vertices\n",
                                    count, limit_as_written(text_, limit));
        }
        if (!wishes.options.conventions.has(Convention::kept_outputs)) return;
        const std::vector<StaleOutput> stale = stale_outputs(shader.module, Certainty::possible);
        for (const Slot& slot : slots_of(shader.module, spv::StorageClassOutput))
            if (slot.written && (slot.read || std::ranges::any_of(stale, [&](const StaleOutput& each) {
                                     return each.output.variable == slot.variable &&
                                            each.output.member == slot.member;
                                 })))
                kept_.push_back(slot);
    }

    void emit_at_once() {
        if (counting_.empty() && kept_.empty()) {
            if (state_.empty()) return;
            const auto places = text_.places_of("EmitVertex");
            if (places.size() == 1) {
                const auto [file, at] = places[0];
                if (!file->lexemes[at].in_directive && is_among(file->at(at - 1), "; { }"))
                    return insert_statements(*file, at, state_, file->indent(at));
            }
        }
        std::string saving;
        std::string restoring;
        for (const Output& output : outputs_in(shader_, kept_)) {
            const std::string copy = text_.free_name("kept_" + output.name);
            saving += fmt::format("{} {} = {};\n", output.type, copy, output.access);
            restoring += fmt::format("{} = {};\n", output.access, copy);
        }
        if (!saving.empty())
            saving.insert(0, "// OpenGL keeps outputs through EmitVertex, and Vulkan need not.\n");
        const std::string name = text_.free_name("emit_vertex");
        text_.rename_all("EmitVertex", name);
        define({name}, fmt::format("{}void {}() {{\n{}}}\n", globals_, name,
                                   indented(counting_ + saving + state_ + "EmitVertex();\n" + restoring)));
    }

    /// Each vertex waits for the last one of the primitive that it begins, and takes its flat outputs.
    void emit_late(const std::vector<Slot>& flat, std::uint32_t wait) {
        std::vector<Slot> slots = slots_of(shader_.module, spv::StorageClassOutput);
        std::erase_if(slots, [](const Slot& slot) { return !slot.written; });
        std::string members;
        std::string setting;
        std::string taking;
        std::vector<std::string> values;
        for (const Output& output : outputs_in(shader_, slots)) {
            members += fmt::format("    {} {};\n", output.type, output.name);
            setting += fmt::format("    {} = from_.{};\n", output.access, output.name);
            values.push_back(output.access);
        }
        for (const Output& output : outputs_in(shader_, flat))
            taking += fmt::format("{} = last_.{};\n", output.access, output.name);
        const std::string emit = text_.free_name("emit_vertex");
        const std::string end = text_.free_name("end_primitive");
        text_.rename_all("EmitVertex", emit);
        text_.rename_all("EndPrimitive", end);
        end_main_with(text_, end + "();\n");
        define(
            {emit, end},
            fmt::format(
                R"({globals}// Flat outputs come from a primitive's last vertex in OpenGL, and from its first in Vulkan. So each
// vertex waits for the last one of the primitive that it begins, and takes those from it.
struct {Outputs} {{
{members}}};
{Outputs} {waiting}[{wait}];
int {length} = 0;

void {set}({Outputs} from_) {{
{setting}}}

void {emit_with}({Outputs} first_, {Outputs} last_) {{
    {set}(first_);
{taking}    EmitVertex();
}}

void {emit}() {{
{counting}    {Outputs} now_ = {Outputs}({values});
    if ({length} >= {wait}) {emit_with}({waiting}[{length} % {wait}], now_);
    {waiting}[{length}++ % {wait}] = now_;
    {set}(now_);
}}

void {end}() {{
    {Outputs} now_ = {Outputs}({values});
    for (int i_ = 0; i_ < {wait} && {length} > {wait}; ++i_) {emit_with}({waiting}[({length} + i_) % {wait}], now_);
    EndPrimitive();
    {length} = 0;
    {set}(now_);
}}
)",
                fmt::arg("globals", globals_), fmt::arg("members", members),
                fmt::arg("Outputs", text_.free_name("Outputs")),
                fmt::arg("waiting", text_.free_name("waiting")),
                fmt::arg("length", text_.free_name("strip_length")),
                fmt::arg("set", text_.free_name("set_outputs")),
                fmt::arg("emit_with", text_.free_name("emit_with_flat")), fmt::arg("wait", wait),
                fmt::arg("setting", setting), fmt::arg("taking", indented(taking + state_)),
                fmt::arg("counting", indented(counting_)), fmt::arg("values", fmt::join(values, ", ")),
                fmt::arg("emit", emit), fmt::arg("end", end)));
    }

private:
    /// Ahead of their first use, or at the end where that comes before an output's declaration.
    void define(const std::vector<std::string>& functions, const std::string& definitions) {
        const std::set<std::string> calls{"EmitVertex", "EndPrimitive"};
        const std::size_t use = text_.first_with(calls).words[0].in_main_file;
        if (std::ranges::none_of(text_.statements, [&](const Statement& each) {
                return each.active && each.storage == "out" && each.words[0].in_main_file >= use;
            }))
            return text_.declare_for(calls, definitions + "\n");
        text_.declare_for(calls, fmt::format("void {}();\n", fmt::join(functions, "();\nvoid ")));
        text_.main_file().insert(text_.main_file().bytes.size(), "\n" + definitions);
    }

    Shader& shader_;
    StageFiles& text_;
    std::string state_;
    std::string globals_;
    std::string counting_;
    std::vector<Slot> kept_;
};

}  // namespace

std::string state_lines(const Shader& shader, const Wishes& wishes) {
    const Options& options = wishes.options;
    const auto written = [&](spv::BuiltIn which) {
        const std::optional<Slot> slot = find_built_in(shader.module, spv::StorageClassOutput, which);
        return slot && slot->written ? slot : std::nullopt;
    };
    std::string lines;
    if (!shader.decompiled && options.draws_points && options.conventions.has(Convention::point_size) &&
        !(options.program_point_size && written(spv::BuiltInPointSize)))
        lines += fmt::format("gl_PointSize = {:#};  // Vulkan has no point size in its state\n",
                             options.point_size);
    if (const std::optional<Slot> distances = written(spv::BuiltInClipDistance);
        distances && !shader.decompiled)
        for (std::uint32_t plane = 0; plane < std::min(distances->type.length, 32U); ++plane)
            if ((options.clip_planes >> plane & 1U) == 0)
                lines += fmt::format(
                    "gl_ClipDistance[{}] = 1.0;  // this plane is off, and Vulkan clips by all\n", plane);
    if (!wishes.plain || !wishes.rasterises || !written(spv::BuiltInPosition)) return lines;
    if (wishes.flip == Flip::shader) lines += "gl_Position.y = -gl_Position.y;  // Vulkan's y points down\n";
    if (wishes.z_is_from_zero) return lines;
    return lines + "gl_Position.z = (gl_Position.z + gl_Position.w) / 2.0;  // Vulkan clips z to 0..w\n";
}

void mend_outputs(Shader& shader, const Wishes& wishes, const std::vector<Slot>& flat) {
    if (shader.text.stage != Stage::geometry) {
        if (const std::string lines = state_lines(shader, wishes); !lines.empty())
            end_main_with(shader.text, lines);
        return;
    }
    if (!shader.decompiled) trim_built_in_outputs(shader, wishes);
    const std::uint32_t corners = shader.module.mode(spv::ExecutionModeOutputTriangleStrip) ? 3
                                  : shader.module.mode(spv::ExecutionModeOutputLineStrip)   ? 2
                                                                                            : 1;
    if (wishes.plain && wishes.last_vertex_provokes && corners > 1 && !flat.empty() &&
        may_change_within_strip(shader.module, flat))
        return Emitter(shader, wishes).emit_late(flat, corners - 1);
    Emitter(shader, wishes).emit_at_once();
}

void mend_tessellation(Shader& shader) {
    if (shader.module.mode(spv::ExecutionModeIsolines) || shader.module.mode(spv::ExecutionModePointMode))
        return;
    constexpr std::string_view reason =
        "// Vulkan's domain starts at the upper left, so patches wind the other way.\n";
    for (const Statement& statement : shader.text.statements) {
        const std::optional<std::size_t> at =
            statement.layout("cw") ? statement.layout("cw") : statement.layout("ccw");
        if (!at || !statement.active) continue;
        const Word& word = statement.words[*at];
        word.file->replace(word.own().begin, word.own().end, word.text == "cw" ? "ccw" : "cw");
        return statement.file().insert_above(statement.words[0].lexeme, reason);
    }
    shader.text.declare_for({}, std::string(reason) + "layout(cw) in;\n\n");
}

}  // namespace gsplay::glsl::edit
