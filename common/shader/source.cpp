#include "common/shader/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>

#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/limits.hpp"
#include "common/base/private_files.hpp"
#include "common/base/system.hpp"
#include "common/base/text.hpp"
#include "common/shader/includes.hpp"

namespace gsplay {
namespace {

struct StageNames {
    Stage stage;
    std::uint32_t model;  ///< SPIR-V's execution model. Its headers are the compiler's alone.
    std::string_view endings;
};

constexpr std::array stage_names = std::to_array<StageNames>({
    {Stage::vertex, 0, "vert vs vsh vertex glslv"},
    {Stage::tess_control, 1, "tesc tcs"},
    {Stage::tess_evaluation, 2, "tese tes"},
    {Stage::geometry, 3, "geom gs gsh geometry glslg"},
    {Stage::fragment, 4, "frag fs fsh fragment glslf"},
});

Stage stage_from_name(const ShaderEntry& entry) {
    if (entry.stage) return *entry.stage;
    if (const auto stage = stage_of(entry.file)) return *stage;
    const std::string ending =
        lower_case_extension(lower_case_extension(entry.file) == ".spv" ? entry.file.stem() : entry.file);
    if (entry.ported && (ending == ".mesh" || ending == ".comp"))
        return ending == ".mesh" ? Stage::mesh : Stage::compute;
    refuse("unknown-stage", entry.where.file.empty() ? Location{entry.file} : entry.where,
           fmt::format("the name {} does not say which stage it is", entry.file.filename().string()),
           "End it in .vert, .geom or .frag, or write { file = \"...\", stage = \"vertex\" } in a scene.");
}

bool has_shader_ending(const std::filesystem::path& file) {
    return stage_of(file) ||
           is_among(lower_case_extension(file),
                    ".glsl .glsli .glslh .glslinc .glh .gl .essl .shader .spv .comp .vp .gp .fp "
                    ".hlsl .hlsli .h .hh .hpp .hxx .inc .incl .inl");
}

/// A scene may name any include folder, so a hidden one gives up only its shaders and headers.
void refuse_private_shader(const std::filesystem::path& file, const std::filesystem::path& scene_folder,
                           const ShaderOptions& options, const Location& named_at) {
    const bool is_shader = has_shader_ending(real_path(file));
    std::vector<std::filesystem::path> folders{scene_folder};
    for (const std::filesystem::path& folder : options.include_folders)
        if (is_shader || !is_hidden_from(scene_folder, folder)) folders.push_back(folder);
    refuse_private_file(file, folders, is_shader, named_at);
}

/// The stage of a module's first entry point.
std::optional<Stage> stage_in(const std::vector<std::uint32_t>& spirv) {
    constexpr std::uint32_t op_entry_point = 15;
    for (std::size_t at = 5; at + 1 < spirv.size() && spirv[at] >> 16 != 0; at += spirv[at] >> 16)
        for (const StageNames& names : stage_names)
            if ((spirv[at] & 0xffff) == op_entry_point && spirv[at + 1] == names.model) return names.stage;
    return std::nullopt;
}

ShaderSource spirv_shader(const ShaderEntry& entry, const std::string& bytes) {
    if (!entry.ported)
        refuse("bad-spirv", {entry.file}, "OpenGL 3.3 cannot run SPIR-V", "List the file under vk_shaders.");
    if (!bytes.starts_with("\x03\x02\x23\x07"))
        refuse("bad-spirv", {entry.file}, "the file is not SPIR-V: it lacks the magic number");
    if (bytes.size() % 4 != 0 || bytes.size() < 20)
        refuse("bad-spirv", {entry.file}, "the SPIR-V file is truncated");

    ShaderSource shader{.file = entry.file, .spirv = std::vector<std::uint32_t>(bytes.size() / 4)};
    std::memcpy(shader.spirv.data(), bytes.data(), bytes.size());
    const std::optional<Stage> declared = stage_in(shader.spirv);
    shader.stage = !entry.stage && !stage_of(entry.file) && declared ? *declared : stage_from_name(entry);
    return shader;
}

/// The command line's defines replace the scene's of the same name.
std::string define_lines(const ShaderEntry& entry, const ShaderOptions& options) {
    std::vector<std::pair<std::string, std::string>> lines;
    const auto add = [&](const std::string& define, const Location& where) {
        const std::string name(leading_name(define));
        const std::string_view after = std::string_view(define).substr(name.size());
        if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
            (!after.empty() && after.find_first_of("=( ") != 0) || define.ends_with('\\') ||
            define.find_first_of("\r\n") != std::string::npos)
            refuse("bad-define", where, fmt::format("the define \"{}\" is not NAME or NAME=VALUE", define));

        std::string line = define;
        if (const std::size_t equals = line.find('='); equals != std::string::npos)
            line[equals] = ' ';
        else if (after.empty())
            line += " 1";
        std::erase_if(lines, [&](const auto& earlier) { return earlier.first == name; });
        lines.emplace_back(name, line);
    };
    for (const std::string& define : entry.defines) add(define, entry.where);
    for (const std::string& define : options.defines) add(define, {});

    std::string text;
    for (const auto& [name, line] : lines) text += fmt::format("#define {}\n", line);
    return text;
}

/// Text that a scene gives, all placed at the line that names the shader.
std::vector<LogicalLine> given_lines(const std::string& text, const Location& where) {
    std::vector<LogicalLine> lines = logical_lines(plain_text(text, where.file), where.file);
    for (LogicalLine& line : lines) line.number = where.line;
    return lines;
}

bool is_version(const PlacedLine& placed) {
    return placed.line.directive == "version";
}

void refuse_glsl_es(const PlacedLine& version) {
    const std::string& code = version.line.code;
    if (code == "100" || code.ends_with("es"))
        refuse("glsl-es", version.line.in(*version.file), "this is GLSL ES, and gsplay runs desktop GLSL",
               "Write #version 330 core, or give the scene's entry version = \"330 core\".");
}

/// A driver would report lines by the user's `#line`, and no longer those that an editor shows. So it stays
/// only where the shader can tell the difference.
void drop_line_directives(std::vector<PlacedLine>& lines) {
    const auto reads_position = [](const PlacedLine& placed) {
        return placed.line.code.find("__LINE__") != std::string::npos ||
               placed.line.code.find("__FILE__") != std::string::npos;
    };
    if (std::ranges::none_of(lines, reads_position))
        std::erase_if(lines, [](const PlacedLine& placed) { return placed.line.directive == "line"; });
}

/// Orders the lines as version, given lines, the rest. The first `given` of `lines` are the scene's.
void put_version_first(std::vector<PlacedLine>& lines, std::ptrdiff_t given) {
    const auto own = lines.begin() + given;
    const auto version = std::ranges::find_if(lines, is_version);
    if (version >= own) {
        // What stands before the file's own `#version` stays there, for the driver to judge.
        std::rotate(lines.begin(), own, version + 1);
        return;
    }
    std::rotate(lines.begin(), version, version + 1);
    lines.erase(std::remove_if(lines.begin() + 1, lines.end(), is_version), lines.end());
}

void join(const std::vector<PlacedLine>& lines, ShaderSource& shader) {
    int first = 1;
    for (const PlacedLine& placed : lines) {
        const ShaderSource::Span* span = shader.spans.empty() ? nullptr : &shader.spans.back();
        if (span == nullptr || span->line + first - span->first != placed.line.number ||
            span->file != *placed.file)
            shader.spans.push_back({first, *placed.file, placed.line.number});
        shader.text += placed.line.text;
        first += placed.line.line_count();
    }
}

}  // namespace

std::string_view without_shader_word(std::string_view name) {
    for (const std::string_view word : {"_shader", "-shader", "shader"})
        if (name.ends_with(word)) return name.substr(0, name.size() - word.size());
    return name;
}

std::optional<Stage> stage_of(const std::filesystem::path& file) {
    const std::string name = lower_case(file.filename().string());
    const bool generic = name.ends_with(".glsl") || name.ends_with(".spv");
    const std::string_view stem =
        without_shader_word(std::string_view(name).substr(0, generic ? name.rfind('.') : name.size()));
    const std::size_t mark = stem.find_last_of(generic ? "._-" : ".");
    if (mark == std::string::npos && !generic) return std::nullopt;

    for (const StageNames& names : stage_names)
        if (is_among(stem.substr(mark + 1), names.endings)) return names.stage;
    return std::nullopt;
}

bool is_foreign_file(const std::filesystem::path& file, const std::filesystem::path& scene,
                     const ShaderOptions& given) {
    std::error_code error;
    if (file == scene || !std::filesystem::exists(file, error) || has_shader_ending(real_path(file)))
        return false;
    try {
        refuse_private_shader(file, scene.parent_path(), given, {});
        return false;
    } catch (const Refusal&) {
        return true;
    }
}

ShaderSource read_shader(const ShaderEntry& entry, const ShaderOptions& options, FileSet& files,
                         Diagnostics& warnings) {
    const Location named_at = entry.where.file.empty() ? Location{entry.file} : entry.where;
    const auto check = [&](const std::filesystem::path& file, const Location& where) {
        refuse_private_shader(file, named_at.file.parent_path(), options, where);
    };
    std::error_code error;
    const bool as_typed = entry.where.file.empty() && !system::is_link(entry.file);
    if (!as_typed && std::filesystem::exists(entry.file, error)) check(entry.file, named_at);
    files.insert(entry.file);
    const std::string bytes = read_file(entry.file, limits::shader_file_bytes, entry.where);
    if (lower_case_extension(entry.file) == ".spv") return spirv_shader(entry, bytes);

    ShaderSource shader{stage_from_name(entry), entry.file};
    const std::string text = plain_text(bytes, entry.file);
    if (trimmed(text).empty() && entry.prelude.empty())
        refuse("empty-file", {entry.file}, "the shader is empty");

    std::vector<std::filesystem::path> folders = options.include_folders;
    folders.push_back(entry.file.parent_path());
    Includer includer(std::move(folders), check, files);
    const std::string_view number = trimmed(entry.version);
    const std::string version =
        number.empty() ? "" : fmt::format("{}{}\n", number.starts_with('#') ? "" : "#version ", number);
    shader.given = plain_text(define_lines(entry, options) + entry.prelude, entry.where.file);
    includer.append(given_lines(version + shader.given, entry.where), entry.where.file);
    const auto given = static_cast<std::ptrdiff_t>(includer.size());
    includer.append(logical_lines(text, entry.file), entry.file);
    std::vector<PlacedLine> lines = includer.take();
    shader.inclusions = std::move(includer.inclusions);

    if (std::ranges::any_of(lines, is_version)) {
        put_version_first(lines, given);
        refuse_glsl_es(*std::ranges::find_if(lines, is_version));
    } else {
        const std::string assumed = entry.ported ? "450" : "330 core";
        warnings.warning("no-version", {entry.file}, "there is no #version, so it is taken as " + assumed,
                         fmt::format("Start the file with #version {}.", assumed));
        lines.insert(lines.begin(), {{1, fmt::format("#version {}\n", assumed)},
                                     std::make_shared<std::filesystem::path>(entry.file)});
    }
    drop_line_directives(lines);
    join(lines, shader);
    return shader;
}

}  // namespace gsplay
