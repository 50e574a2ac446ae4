#include "common/scene/planning/usual_names.hpp"

#include <algorithm>
#include <array>

#include "common/base/letter_case.hpp"
#include "common/base/spelling.hpp"
#include "common/base/text.hpp"

namespace gsplay::planning {
namespace {

using NameList = std::initializer_list<std::string_view>;

struct SuppliedSpellings {
    Supplied value;
    std::string_view name;
    std::string_view sure;  ///< As `plain_name` gives them.
    std::string_view ambiguous{};
};

constexpr std::array supplied_spellings = std::to_array<SuppliedSpellings>({
    {Supplied::time, "time", "time globaltime elapsedtime"},
    {Supplied::time_step, "timeDelta", "timedelta deltatime", "dt"},
    {Supplied::frame, "frame", "frame", "frameindex framecount"},
    {Supplied::resolution, "resolution", "resolution screensize windowsize"},
    {Supplied::viewport, "viewportSize", "viewportsize viewport"},
    {Supplied::aspect, "aspect", "", "aspect aspectratio"},
    {Supplied::mouse, "mouse", "mouse"},
    {Supplied::model, "model", "model world", "m"},
    {Supplied::view, "view", "view", "v"},
    {Supplied::projection, "projection", "projection proj", "p"},
    {Supplied::model_view, "modelView", "modelview mv worldview"},
    {Supplied::view_projection, "viewProjection", "viewprojection viewproj projectionview projview vp", "pv"},
    {Supplied::model_view_projection, "MVP",
     "mvp modelviewprojection modelviewproj wvp worldviewprojection worldviewproj pvm"},
    {Supplied::normal_matrix, "normalMatrix", "normalmatrix normalmat"},
    {Supplied::eye, "viewPos",
     "viewpos viewposition camerapos cameraposition campos eyepos eyeposition eyeworldpos"},
    {Supplied::near_plane, "cameraNear", "", "cameranear znear"},
    {Supplied::far_plane, "cameraFar", "", "camerafar zfar"},
    {Supplied::mesh_radius, "meshRadius", "meshradius"},
});

constexpr std::array stream_spellings = std::to_array<std::pair<Stream, std::string_view>>({
    {Stream::position, "position pos vertex vert point"},
    {Stream::normal, "normal norm nor nrm"},
    {Stream::texcoord, "texcoord texturecoord texturecoordinate tex uv st"},
    {Stream::tangent, "tangent tan"},
    {Stream::bitangent, "bitangent binormal"},
    {Stream::color, "color colour col"},
});

/// What is left of a plain name with any one of the prefixes and any one of the suffixes taken off.
std::vector<std::string> stems_of(const std::string& name, NameList prefixes, NameList suffixes) {
    std::vector<std::string> stems;
    for (const std::string_view prefix : prefixes)
        for (const std::string_view suffix : suffixes)
            if (name.size() > prefix.size() + suffix.size() && name.starts_with(prefix) &&
                name.ends_with(suffix))
                stems.push_back(name.substr(prefix.size(), name.size() - prefix.size() - suffix.size()));
    return stems;
}

bool is_matrix(Supplied value) {
    return value >= Supplied::model && value <= Supplied::normal_matrix;
}

}  // namespace

std::string plain_name(std::string_view name) {
    std::string plain = lower_case(name);
    std::erase_if(plain, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
    return plain;
}

std::string root_name(std::string_view name) {
    name.remove_prefix(name.rfind('.') + 1);
    constexpr std::array<std::string_view, 19> prefixes{"out", "in", "next", "new", "vert", "geom", "frag",
                                                        "vs",  "gs", "fs",   "tf",  "attr", "a",    "v",
                                                        "g",   "f",  "o",    "i",   "u"};
    for (const std::string_view prefix : prefixes) {
        const char after =
            name.size() > prefix.size() && name.starts_with(prefix) ? name[prefix.size()] : '\0';
        if (after == '_' || (after >= 'A' && after <= 'Z')) return plain_name(name.substr(prefix.size()));
    }
    for (const std::string_view suffix : {"Out", "_out", "In", "_in"})
        if (name.size() > suffix.size() && name.ends_with(suffix))
            return plain_name(name.substr(0, name.size() - suffix.size()));
    return plain_name(name);
}

std::string_view member_name(const Uniform& uniform) {
    const std::string_view name = uniform.name;
    const bool qualified = !uniform.block.empty() && name.starts_with(uniform.block + ".");
    return name.substr(qualified ? uniform.block.size() + 1 : 0);
}

std::optional<SuppliedName> supplied_named(std::string_view name) {
    if (name.find_first_of(".[") != std::string_view::npos) return std::nullopt;
    for (const std::string& stem :
         stems_of(plain_name(name), {"", "u", "i", "g", "mat"}, {"", "matrix", "mat"}))
        for (const SuppliedSpellings& each : supplied_spellings)
            if (is_among(stem, each.sure) || is_among(stem, each.ambiguous))
                return SuppliedName{each.value, !is_among(stem, each.sure)};
    return std::nullopt;
}

std::optional<SuppliedName> supplied_for(const Uniform& uniform) {
    const std::optional<SuppliedName> supplied = supplied_named(member_name(uniform));
    if (!supplied || uniform.type.array_size > 0 || is_matrix(supplied->value) != (uniform.type.columns > 1))
        return std::nullopt;
    if (supplied->ambiguous && !uniform.initialiser.empty()) return std::nullopt;
    return supplied;
}

bool takes(const ProgramInterface& program, Supplied value) {
    return std::ranges::any_of(program.uniforms, [&](const Uniform& uniform) {
        const std::optional<SuppliedName> supplied = supplied_for(uniform);
        return uniform.read && supplied && supplied->value == value;
    });
}

std::string_view supplied_name(Supplied value) {
    return std::ranges::find(supplied_spellings, value, &SuppliedSpellings::value)->name;
}

std::vector<std::string_view> supplied_names() {
    return names_of(supplied_spellings);
}

std::optional<Stream> stream_named(std::string_view input) {
    const NameList prefixes{"",       "a",    "in",     "i",       "v",        "attr",
                            "attrib", "vert", "vertex", "avertex", "invertex", "vs"};
    for (const std::string& stem : stems_of(plain_name(input), prefixes, {"", "s", "0", "in", "modelspace"}))
        for (const auto& [stream, spellings] : stream_spellings)
            if (is_among(stem, spellings)) return stream;
    return std::nullopt;
}

std::optional<Stream> stream_for(const Varying& input, const StageInterface& stage) {
    if (input.type.columns > 1 || input.type.array_size > 0 || input.type.scalar != Scalar::real)
        return std::nullopt;
    if (const std::optional<Stream> stream = stream_named(input.name)) return stream;
    const auto is_position = [](const Varying& other) {
        return stream_named(other.name) == Stream::position;
    };
    if (input.type.rows == 1 || std::ranges::any_of(stage.inputs, is_position)) return std::nullopt;
    return input.location == 0 || stage.inputs.size() == 1 ? std::optional(Stream::position) : std::nullopt;
}

}  // namespace gsplay::planning
