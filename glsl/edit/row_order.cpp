#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "glsl/edit/steps.hpp"
#include "glsl/text/tokens.hpp"

namespace gsplay::glsl::edit {
namespace {

/// Has the shader call a function in place of a built-in input, and erases its own declaration of that.
void read_through(StageFiles& text, const std::string& built_in, const std::string& name,
                  const std::string& definition) {
    text.rename_all(built_in, name + "()");
    for (const Statement& statement : text.statements)
        if (statement.storage == "in" && statement.declarators.size() == 1 &&
            statement.name(statement.declarators[0]) == built_in)
            statement.file().cut(statement.words[0].own().begin, statement.words.back().own().end);
    text.declare_for({built_in}, definition);
}

void mend_frag_coord(Shader& shader, const Spirv& as_written, const Wishes& wishes, Bindings& bindings) {
    StageFiles& text = shader.text;
    const bool from_top = as_written.mode(spv::ExecutionModeOriginUpperLeft).has_value();
    const bool whole = as_written.mode(spv::ExecutionModePixelCenterInteger) && !shader.decompiled;
    const bool row_order = wishes.options.conventions.has(Convention::row_order);
    const bool turns = from_top ? row_order && !shader.decompiled : wishes.flip != Flip::none;
    const bool needs_y = std::ranges::any_of(text.places_of("gl_FragCoord"), [](const auto& place) {
        const auto [file, at] = place;
        return file->at(at + 1) != "." || file->at(at + 2).find_first_of("ygt") != std::string_view::npos;
    });
    if (!(turns && needs_y) && !whole) return;

    std::string definition;
    std::string y = "gl_FragCoord.y";
    if (turns && wishes.size_is_supplied) {
        const std::string block = text.free_name("Screen");
        const std::string size = text.mentions("screenSize") ? text.free_name("screen_size") : "screenSize";
        definition =
            fmt::format("layout({}) uniform {} {{\n    vec2 {};  // of the target, in pixels\n}};\n\n",
                        bindings.layout("block " + block), block, size);
        y = fmt::format("{}.y - {}", size, y);
    } else if (turns) {
        y = fmt::format("{}.0 - {}", wishes.options.target_height, y);
    }
    const std::string name = text.free_name("frag_coord");
    definition +=
        fmt::format("// {}\nvec4 {}() {{\n    return vec4(gl_FragCoord.x, {}, gl_FragCoord.zw){};\n}}\n\n",
                    !turns     ? "Vulkan has no pixel_center_integer."
                    : from_top ? "Rows are drawn from the bottom, and this shader counts them from the top."
                               : "OpenGL counts rows from the bottom, and Vulkan from the top.",
                    name, y, whole ? " - vec4(0.5, 0.5, 0.0, 0.0)" : "");
    read_through(text, "gl_FragCoord", name, definition);
}

/// A function or a macro, which may be handed a sampler.
struct Callee {
    std::string name;
    const File* file;
    std::size_t begin;
    std::size_t end;
    std::vector<std::string> parameters{};
};

Callee callee_at(const File& file, std::size_t name, std::size_t end) {
    Callee callee{std::string(file.at(name)), &file, name, end};
    const std::vector<std::size_t> separators = file.separators(name + 1);
    for (std::size_t i = 1; i < separators.size(); ++i) {
        std::size_t at = separators[i] - 1;
        if (file.at(at) == "]")
            while (at > name && file.at(at + 1) != "[") --at;
        callee.parameters.emplace_back(file.at(at));
    }
    return callee;
}

class SamplingMender {
public:
    SamplingMender(Shader& shader, const std::set<std::string>& samplers)
        : shader_(shader), text_(shader.text) {
        const StageFiles& text = shader.text;
        for (const auto& [member, taken] : shader.samplers_taken_out)
            if (samplers.contains(member)) samplers_.emplace(member, taken.second);
        for (const Statement& each : text.statements)
            for (const Statement::Declarator& declarator : each.declarators)
                if (each.is_sampler() && samplers.contains(each.name(declarator)))
                    samplers_.emplace(each.name(declarator), each.words[each.type].text);
        for (const Statement& each : text.statements)
            if (each.function > 0 && each.words.back().file == each.words[each.function].file)
                callees_.push_back(callee_at(*each.words.back().file, each.words[each.function].lexeme,
                                             each.words.back().lexeme));
        std::vector<std::pair<const File*, std::size_t>> plain_macros;
        for (const File& file : text.files) {
            for (const Directive& each : file.directives) {
                const std::size_t name = each.first + 2;
                if (each.name != "define" || each.end <= name + 1) continue;
                if (file.at(name + 1) == "(" && file.lexemes[name].end == file.lexemes[name + 1].begin)
                    callees_.push_back(callee_at(file, name, each.end));
                else
                    plain_macros.emplace_back(&file, name);
            }
        }
        // `#define Source scene` gives a sampler a second name.
        for (std::size_t known = 0; std::exchange(known, samplers_.size()) < samplers_.size();)
            for (const auto& [file, name] : plain_macros)
                if (is_flipped(*file, name + 1)) samplers_.emplace(file->at(name), type_of(*file, name + 1));
    }

    void run() {
        for (std::size_t known = 0; follow_calls(false), known < flipped_parameters_.size();)
            known = flipped_parameters_.size();
        follow_calls(true);
        for (File& file : text_.files)
            for (std::size_t at = 0; at < file.lexemes.size(); ++at)
                if ((file.at(at).starts_with("tex") || file.at(at).starts_with("shadow")) &&
                    !is_own(file.at(at)) && file.at(at + 1) == "(" && is_flipped(file, at + 2))
                    mend(file, at);
        std::string lines;
        for (const auto& helper : helpers_) lines += helper.second;
        if (!lines.empty())
            text_.declare_for(
                calls_, "// A target has its top row first in Vulkan, and its bottom row first in OpenGL.\n" +
                            lines + "\n");
    }

private:
    [[nodiscard]] bool is_own(std::string_view name) const {
        return std::ranges::count(callees_, name, &Callee::name) > 0;
    }

    [[nodiscard]] bool is_flipped(const File& file, std::size_t at) const {
        return !type_of(file, at).empty();
    }

    void follow_calls(bool checking) {
        for (const Callee& callee : callees_) {
            for (const auto& [file, at] : text_.places_of(callee.name)) {
                const std::vector<std::size_t> separators = file->separators(at + 1);
                const bool declares = is_name(file->at(at - 1)) &&
                                      !is_among(file->at(at - 1), "return else") &&
                                      (!file->lexemes[at].in_directive || file->at(at - 1) == "define");
                for (std::size_t i = 0; !declares && i + 1 < separators.size(); ++i) {
                    if (is_flipped(*file, separators[i] + 1))
                        flipped_parameters_[{callee.name, i}] = type_of(*file, separators[i] + 1);
                    else if (checking && flipped_parameters_.contains({callee.name, i}))
                        refuse(
                            "cannot-flip", {text_.path_of(*file)},
                            fmt::format("{} samples both a target, which is upside down, and something else",
                                        callee.name),
                            "Give each a function of its own, or export with --flip none.");
                }
            }
        }
    }

    /// The type of the flipped sampler that a name stands for, or nothing.
    [[nodiscard]] std::string type_of(const File& file, std::size_t at) const {
        while (file.at(at) == "(") ++at;
        for (const Callee& callee : callees_) {
            const auto parameter = std::ranges::find(callee.parameters, file.at(at));
            if (callee.file != &file || callee.begin >= at || at >= callee.end ||
                parameter == callee.parameters.end())
                continue;
            const auto found = flipped_parameters_.find({callee.name, parameter - callee.parameters.begin()});
            return found == flipped_parameters_.end() ? "" : found->second;
        }
        const auto found =
            samplers_.find(file.at(at + 1) == "." ? fmt::format("{}.{}", file.at(at), file.at(at + 2))
                                                  : std::string(file.at(at)));
        return found == samplers_.end() ? "" : found->second;
    }

    std::string helper(const std::string& wanted, std::string_view definition) {
        std::string name = text_.free_name(wanted);
        helpers_[name] = fmt::format(fmt::runtime(definition), name);
        return name;
    }

    void mend(File& file, std::size_t at) {
        const std::string call(file.at(at));
        const std::vector<std::size_t> separators = file.separators(at + 1);
        if (separators.size() < 3 || call == "textureSize") return;
        const auto has = [&](std::string_view part) { return call.find(part) != std::string::npos; };
        const auto wrap = [&](std::size_t argument, const std::string& before, const std::string& after) {
            file.insert(file.lexemes[separators.at(argument) + 1].begin, before);
            file.insert(file.lexemes[separators.at(argument + 1) - 1].end, after);
        };
        const std::string type = type_of(file, at + 2);
        const bool layered = type.find("Array") != std::string::npos || type.find("3D") != std::string::npos;
        const bool shadow = type.find("Shadow") != std::string::npos;
        if (has("Fetch")) {
            const auto argument = [&](std::size_t i) {
                return file.spelling(separators.at(i) + 1, separators.at(i + 1));
            };
            const std::string name =
                layered
                    ? helper("flipped_texel3",
                             "ivec3 {}(ivec3 at, ivec3 size) {{ return ivec3(at.x, size.y - 1 - at.y, at.z); "
                             "}}\n")
                    : helper("flipped_texel",
                             "ivec2 {}(ivec2 at, ivec2 size) {{ return ivec2(at.x, size.y - 1 - at.y); }}\n");
            const auto taken = shader_.samplers_taken_out.find(argument(0));
            const std::string sampler =
                taken != shader_.samplers_taken_out.end() ? taken->second.first : shader_.now(argument(0));
            const std::string level = type.find("MS") == std::string::npos ? ", " + argument(2) : "";
            wrap(1, name + "(", fmt::format(", textureSize({}{}))", sampler, level));
        } else if (has("Proj")) {
            wrap(1,
                 helper("flipped_proj",
                        "vec3 {0}(vec3 at) {{ return vec3(at.x, at.z - at.y, at.z); }}\n"
                        "vec4 {0}(vec4 at) {{ return vec4(at.x, at.w - at.y, at.zw); }}\n") +
                     "(",
                 ")");
        } else {
            // Gathering takes the depth to compare with apart.
            const int size = 2 +
                             (layered && !(has("Query") && type.find("3D") == std::string::npos) ? 1 : 0) +
                             (shadow && !has("Gather") && !has("Query") ? 1 : 0);
            const std::string name = text_.free_name("flipped");
            helpers_[name + std::to_string(size)] =
                fmt::format("vec{0} {1}(vec{0} at) {{ return vec{0}(at.x, 1.0 - at.y{2}); }}\n", size, name,
                            size == 2   ? ""
                            : size == 3 ? ", at.z"
                                        : ", at.zw");
            wrap(1, name + "(", ")");
        }
        if (has("Offset")) {
            const std::size_t offset = has("Grad")                                               ? 4
                                       : has("Lod") || has("Fetch") || (has("Gather") && shadow) ? 3
                                                                                                 : 2;
            wrap(offset, type.find("3D") == std::string::npos ? "ivec2(1, -1) * (" : "ivec3(1, -1, 1) * (",
                 ")");
        }
        if (has("Gather")) file.insert(file.lexemes[separators.back()].end, ".wzyx");
        calls_.insert(call);
    }

    const Shader& shader_;
    StageFiles& text_;
    std::map<std::string, std::string> samplers_;  ///< With their types, as are the parameters.
    std::vector<Callee> callees_;
    std::map<std::pair<std::string, std::size_t>, std::string> flipped_parameters_;
    std::map<std::string, std::string> helpers_;
    std::set<std::string> calls_;
};

}  // namespace

void mend_fragments(Shader& shader, const Spirv& as_written, const Wishes& wishes, Bindings& bindings) {
    StageFiles& text = shader.text;
    const Conventions conventions = wishes.options.conventions;
    if (text.mentions("gl_FragCoord")) mend_frag_coord(shader, as_written, wishes, bindings);
    if (!shader.decompiled && text.mentions("gl_PointCoord") &&
        conventions.has(Convention::row_order) != wishes.options.point_origin_at_bottom &&
        conventions.has(Convention::point_coord)) {
        const std::string name = text.free_name("point_coord");
        read_through(
            text, "gl_PointCoord", name,
            fmt::format("// {}, so Vulkan's gl_PointCoord is upside down.\n"
                        "vec2 {}() {{\n    return vec2(gl_PointCoord.x, 1.0 - gl_PointCoord.y);\n}}\n\n",
                        wishes.options.point_origin_at_bottom ? "The original counts from a point's bottom"
                                                              : "Rows are drawn from the bottom",
                        name));
    }
    for (const std::string slope : {"dFdy", "dFdyFine", "dFdyCoarse"}) {
        if (wishes.flip == Flip::none || !text.mentions(slope)) continue;
        const std::string name = text.free_name(slope + "_up");
        text.rename_all(slope, name);
        text.declare_for({slope},
                         fmt::format("#define {}(p) (-{}(p))  // Vulkan's y points down\n\n", name, slope));
    }
}

void mend_sampling(Shader& shader, const std::set<std::string>& samplers) {
    if (!samplers.empty()) SamplingMender(shader, samplers).run();
}

}  // namespace gsplay::glsl::edit
