#include "common/scene/planning/usual_names.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "common/base/letter_case.hpp"

namespace gsplay::planning {
namespace {

using NameList = std::initializer_list<std::string_view>;

const std::unordered_map<std::string_view, SuppliedName>& supplied_table() {
    static const auto table = [] {
        std::unordered_map<std::string_view, SuppliedName> names;
        const auto add = [&](Supplied value, NameList sure, NameList ambiguous) {
            for (const std::string_view name : sure) names.emplace(name, SuppliedName{value, false});
            for (const std::string_view name : ambiguous) names.emplace(name, SuppliedName{value, true});
        };
        add(Supplied::time, {"time", "globaltime", "elapsedtime"}, {});
        add(Supplied::time_step, {"timedelta", "deltatime"}, {"dt"});
        add(Supplied::frame, {"frame"}, {"frameindex", "framecount"});
        add(Supplied::resolution, {"resolution", "viewportsize", "screensize", "windowsize", "viewport"}, {});
        add(Supplied::aspect, {}, {"aspect", "aspectratio"});
        add(Supplied::mouse, {"mouse"}, {});
        add(Supplied::model, {"model", "world"}, {"m"});
        add(Supplied::view, {"view"}, {"v"});
        add(Supplied::projection, {"projection", "proj"}, {"p"});
        add(Supplied::model_view, {"modelview", "mv", "worldview"}, {});
        add(Supplied::view_projection, {"viewprojection", "viewproj", "projectionview", "projview", "vp"},
            {"pv"});
        add(Supplied::model_view_projection,
            {"mvp", "modelviewprojection", "modelviewproj", "wvp", "worldviewprojection", "worldviewproj",
             "pvm"},
            {});
        add(Supplied::normal_matrix, {"normalmatrix", "normalmat"}, {});
        add(Supplied::eye,
            {"viewpos", "viewposition", "camerapos", "cameraposition", "campos", "eyepos", "eyeposition",
             "eyeworldpos"},
            {});
        add(Supplied::near_plane, {}, {"cameranear", "znear"});
        add(Supplied::far_plane, {}, {"camerafar", "zfar"});
        add(Supplied::mesh_radius, {"meshradius"}, {});
        return names;
    }();
    return table;
}

const std::unordered_map<std::string_view, Stream>& stream_table() {
    static const auto table = [] {
        std::unordered_map<std::string_view, Stream> names;
        const auto add = [&](Stream stream, NameList list) {
            for (const std::string_view name : list) names.emplace(name, stream);
        };
        add(Stream::position, {"position", "pos", "vertex", "vert", "point"});
        add(Stream::normal, {"normal", "norm", "nor", "nrm"});
        add(Stream::texcoord, {"texcoord", "texturecoord", "texturecoordinate", "tex", "uv", "st"});
        add(Stream::tangent, {"tangent", "tan"});
        add(Stream::bitangent, {"bitangent", "binormal"});
        add(Stream::color, {"color", "colour", "col"});
        return names;
    }();
    return table;
}

/// Looks a name up with any one of the prefixes and any one of the suffixes taken off.
template <typename Meaning>
std::optional<Meaning> find_between(const std::unordered_map<std::string_view, Meaning>& table,
                                    std::string_view name, NameList prefixes, NameList suffixes) {
    for (const std::string_view prefix : prefixes) {
        if (!name.starts_with(prefix)) continue;
        const std::string_view rest = name.substr(prefix.size());
        for (const std::string_view suffix : suffixes) {
            if (!rest.ends_with(suffix)) continue;
            const auto found = table.find(rest.substr(0, rest.size() - suffix.size()));
            if (found != table.end()) return found->second;
        }
    }
    return std::nullopt;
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
    return find_between(supplied_table(), plain_name(name), {"", "u", "i", "g", "mat"},
                        {"", "matrix", "mat"});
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

const std::vector<std::string_view>& supplied_names() {
    static const std::vector<std::string_view> names{
        "time",         "timeDelta", "frame",      "resolution", "aspect",         "mouse",
        "model",        "view",      "projection", "modelView",  "viewProjection", "MVP",
        "normalMatrix", "viewPos",   "cameraNear", "cameraFar",  "meshRadius"};
    return names;
}

std::optional<Stream> stream_named(std::string_view input) {
    return find_between(
        stream_table(), plain_name(input),
        {"", "a", "in", "i", "v", "attr", "attrib", "vert", "vertex", "avertex", "invertex", "vs"},
        {"", "s", "0", "in", "modelspace"});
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
