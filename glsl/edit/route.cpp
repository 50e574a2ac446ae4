#include "glsl/edit/route.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "common/plan/primitives.hpp"
#include "common/shader/lines.hpp"
#include "glsl/edit/route_text.hpp"
#include "glsl/reflect/checks.hpp"
#include "glsl/reflect/strips.hpp"

namespace gsplay::glsl::edit {
namespace {

// What Vulkan promises of every device that has the stage.
constexpr std::uint32_t compute_lanes = 64;
constexpr std::uint32_t mesh_lanes = 32;
constexpr std::uint32_t mesh_vertices = 256;
constexpr std::uint32_t mesh_bytes = 32768;

/// A built-in output that a vertex keeps.
struct BuiltIn {
    std::string type;
    std::string name;  ///< Without "gl_".
    bool of_primitive = false;
};

std::string interpolation_of(const Slot& slot) {
    std::string words;
    if (slot.has(spv::DecorationFlat)) words += "flat ";
    if (slot.has(spv::DecorationNoPerspective)) words += "noperspective ";
    if (slot.has(spv::DecorationCentroid)) words += "centroid ";
    if (slot.has(spv::DecorationSample)) words += "sample ";
    return words;
}

class RouteWriter {
public:
    RouteWriter(const Library& vertex, const Library& geometry, const Wishes& wishes, Bindings& bindings)
        : vertex_(vertex),
          geometry_(geometry),
          wishes_(wishes),
          bindings_(bindings),
          strips_(strips_of(geometry.shader.module)),
          users_names_(global_names(vertex.shader.text)) {
        users_names_.merge(global_names(geometry.shader.text));
        parts_["include_vertex"] = "#include \"" + vertex.file + '"';
        parts_["include_geometry"] = "#include \"" + geometry.file + '"';
        vertex.shader.text.rename_all("main", own_name("vertex_shader"));
        geometry.shader.text.rename_all("main", own_name("geometry_shader"));
        parts_["geometry_file"] = geometry.file;
    }

    RouteShaders write(const GeometryLayout& layout, const Locations& locations,
                       const std::vector<PrimitiveValue>& values, bool has_flat_varyings) {
        describe_sizes(layout, has_flat_varyings);
        describe_built_ins(layout, values);
        describe_inputs();
        describe_outputs(locations, values);

        const auto opening = [&](std::string_view what) {
            std::string text = "#version 450\n";
            if (wishes_.via == Via::mesh) text += "#extension GL_EXT_mesh_shader : require\n";
            return text + extensions_ + fmt::format(fmt::runtime(what), "@geometry_file");
        };
        const std::string drawing = fmt::format(
            "// Draw {}, with no vertex input: vkCmdDraw({} * primitives * instances, 1, 0, 0).\n",
            std::array{"points", "a list of lines", "a list of triangles"}.at(strips_.corners - 1),
            call_.vertices_per_primitive);
        const std::string groups =
            fmt::format("((primitives + {}) / {}, instances, 1).\n", call_.primitives_per_workgroup - 1,
                        call_.primitives_per_workgroup);
        const std::string running = std::string(route_text::sizes) + std::string(route_text::running);
        RouteShaders shaders;
        if (wishes_.via == Via::vertex) {
            shaders.texts[Stage::vertex] = filled(opening("// Runs {} with no geometry stage: each vertex "
                                                          "runs the shaders again, and keeps one corner.\n") +
                                                  drawing + running + std::string(route_text::vertex));
        } else if (wishes_.via == Via::mesh) {
            shaders.texts[Stage::mesh] =
                filled(opening("// Runs {} with no geometry stage, as a mesh shader.\n") +
                       "// vkCmdDrawMeshTasksEXT" + groups + running + std::string(route_text::mesh));
        } else {
            const std::uint32_t runs = call_.vertices_per_primitive / (most_primitives() * strips_.corners);
            call_.room[filled("$Vertices")] = runs * most_vertices();
            call_.room[filled("$Corners")] = call_.vertices_per_primitive;
            parts_["vertices_binding"] = bindings_.layout("block " + filled("$Vertices"));
            parts_["corners_binding"] = bindings_.layout("block " + filled("$Corners"));
            shaders.texts[Stage::vertex] =
                filled(opening("// Draws what the compute shader has kept of {}, after a barrier.\n") +
                       drawing + std::string(route_text::compute_draw));
            extensions_.clear();
            shaders.texts[Stage::compute] = filled(
                opening(
                    "// Runs {} with no geometry stage, and keeps what it emits for the vertex shader.\n") +
                "// vkCmdDispatch" + groups +
                fmt::format(
                    "// For each primitive of each instance, $Vertices needs {} elements and $Corners {}.\n",
                    runs * most_vertices(), call_.vertices_per_primitive) +
                running + std::string(route_text::compute));
        }
        shaders.call = call_;
        return shaders;
    }

private:
    [[nodiscard]] std::uint32_t most_vertices() const { return std::max(strips_.vertices, 1U); }
    [[nodiscard]] std::uint32_t most_primitives() const { return std::max(strips_.primitives(), 1U); }

    /// Only a global name or a macro of the user's can clash with one of the route's.
    [[nodiscard]] std::string own_name(std::string name) const {
        while (users_names_.contains(name)) name += name.ends_with('_') ? "0" : "_";
        return name;
    }

    [[nodiscard]] std::string filled(std::string_view text) const {
        std::string result;
        for (std::size_t mark = 0; (mark = text.find_first_of("$@")) != std::string_view::npos;) {
            const std::string name(leading_name(text.substr(mark + 1)));
            result += text.substr(0, mark);
            result += text[mark] == '$'       ? own_name(name)
                      : parts_.contains(name) ? filled(parts_.at(name))
                                              : "";
            text.remove_prefix(mark + 1 + name.size());
        }
        return result += text;
    }

    void describe_sizes(const GeometryLayout& layout, bool has_flat_varyings) {
        const auto invocations = static_cast<std::uint32_t>(layout.invocations);
        const auto number = [&](const char* name, auto value) { parts_[name] = std::to_string(value); };
        number("corners_in", vertices_of(layout.input));
        number("corners_out", strips_.corners);
        number("invocations", invocations);
        number("most_vertices", most_vertices());
        number("most_primitives", most_primitives());
        call_.primitive = layout.output;
        if (wishes_.via != Via::mesh)
            call_.vertices_per_primitive = invocations * most_primitives() * strips_.corners;

        std::uint32_t lanes = compute_lanes;
        if (wishes_.via == Via::mesh) {
            std::uint32_t vertex_bytes = 64;  // For the built-ins and the primitive.
            for (const Slot& output : geometry_.outputs) vertex_bytes += 16 * output.type.locations();
            lanes = std::min(
                {mesh_lanes, mesh_vertices / most_vertices(), mesh_bytes / vertex_bytes / most_vertices()});
            if (lanes < invocations)
                refuse("cannot-export", layout.output_where,
                       fmt::format("{} vertices for each primitive are more than a mesh shader may have",
                                   invocations * most_vertices()),
                       "Try --via compute.");
        }
        if (wishes_.via != Via::vertex) call_.primitives_per_workgroup = lanes / invocations;
        number("lanes", lanes / invocations * invocations);
        parts_["primitive"] = std::array{"points", "lines", "triangles"}.at(strips_.corners - 1);
        parts_["mesh_indices"] = fmt::format("gl_Primitive{}IndicesEXT",
                                             std::array{"Point", "Line", "Triangle"}.at(strips_.corners - 1));
        parts_["swizzle"] = std::array{".x", ".xy", ""}.at(strips_.corners - 1);

        const bool turned =
            wishes_.plain && wishes_.last_vertex_provokes && has_flat_varyings && strips_.corners > 1;
        std::string& corners = parts_["corners"];
        if (strips_.corners == 3)
            corners = fmt::format(
                "    // Every other triangle of a strip is turned round, so that all wind alike.\n"
                "    uvec3 $corners = $last - ($strip_length % 2 == 1 ? uvec3(2, 1, 0) : uvec3({}));\n",
                wishes_.last_vertex_provokes ? "1, 2, 0" : "2, 0, 1");
        else
            corners = strips_.corners == 2 ? "    uvec3 $corners = uvec3($last - 1, $last, 0);\n"
                                           : "    uvec3 $corners = uvec3($last);\n";
        corners += fmt::format("    $keep_primitive($primitive_count++, $corners{}\n",
                               !turned ? ");"
                                       : fmt::format(".{});  // flat outputs come from Vulkan's first corner",
                                                     strips_.corners == 3 ? "zxy" : "yxz"));
    }

    [[nodiscard]] bool mentions(const std::string& word) const {
        return vertex_.shader.text.mentions(word) || geometry_.shader.text.mentions(word);
    }

    void stand_in(const std::string& type, const std::string& name, const std::string& own) {
        parts_["built_ins"] += fmt::format("{} ${};\n", type, own);
        parts_["defines"] += fmt::format("#define gl_{} ${}\n", name, own);
        parts_["undefines"] += fmt::format("#undef gl_{}\n", name);
    }

    void describe_built_ins(const GeometryLayout& layout, const std::vector<PrimitiveValue>& values) {
        const std::string state = state_lines(geometry_.shader, wishes_);
        const auto written = [&](spv::BuiltIn which) {
            const std::optional<Slot> slot =
                find_built_in(geometry_.shader.module, spv::StorageClassOutput, which);
            return slot && slot->written;
        };
        const auto distances = [&](spv::BuiltIn which) {
            std::uint32_t length = 1;
            for (const Shader* shader : {&vertex_.shader, &geometry_.shader})
                if (const std::optional<Slot> slot =
                        find_built_in(shader->module, spv::StorageClassOutput, which))
                    length = std::max(length, slot->type.length);
            return fmt::format("float[{}]", length);
        };
        std::string members;
        std::vector<std::string> copied;
        const auto of_vertex = [&](const std::string& type, const std::string& name, bool is_kept) {
            if (!is_kept && !mentions("gl_" + name)) return;
            stand_in(type, name, "gs_" + name);
            members += fmt::format(" {} $gs_{};", type, name);
            copied.push_back("$gs_" + name);
            if (is_kept) kept_.push_back({type, name});
        };
        of_vertex("vec4", "Position", true);
        of_vertex("float", "PointSize", wishes_.options.draws_points);
        of_vertex(distances(spv::BuiltInClipDistance), "ClipDistance", written(spv::BuiltInClipDistance));
        of_vertex(distances(spv::BuiltInCullDistance), "CullDistance", written(spv::BuiltInCullDistance));
        parts_["built_ins"] += fmt::format("struct $PerVertex {{{} }};\n", members);
        stand_in(fmt::format("$PerVertex[{}]", vertices_of(layout.input)), "in", "gs_in");
        parts_["after_vertex"] =
            fmt::format("        $gs_in[$corner] = $PerVertex({});\n", fmt::join(copied, ", "));

        const auto of_primitive = [&](const std::string& name, bool is_kept) {
            is_kept = is_kept || std::ranges::count(values, name, &PrimitiveValue::built_in) > 0;
            if (is_kept || mentions("gl_" + name)) stand_in("int", name, "gs_" + name);
            if (is_kept) kept_.push_back({"int", name, true});
        };
        of_primitive("PrimitiveID", false);
        of_primitive("Layer", written(spv::BuiltInLayer) && wishes_.layered);
        of_primitive("ViewportIndex", written(spv::BuiltInViewportIndex));

        const auto input = [&](const std::string& name, const char* part, const std::string& line) {
            if (!mentions("gl_" + name)) return;
            stand_in("int", name, "gs_" + name);
            parts_[part] += fmt::format(fmt::runtime(line), "$gs_" + name);
        };
        input("VertexID", "before_vertex", "        {} = int($index);\n");
        input("VertexIndex", "before_vertex", "        {} = int($index);\n");
        input("InstanceID", "before_vertex", "        {} = int($instance);\n");
        input("InstanceIndex", "before_vertex", "        {} = int($instance);\n");
        input("PrimitiveIDIn", "before_geometry", "    {} = int($primitive);\n");
        input("InvocationID", "before_geometry", "    {} = int($invocation);\n");

        std::string& lines = parts_["state"] = indented(state);
        for (std::size_t at = 0; (at = lines.find("gl_", at)) != std::string::npos;)
            lines.replace(at, 3, "$vertex.$gs_");
    }

    void describe_inputs() {
        parts_["indices_binding"] = bindings_.layout("block " + filled("$Indices"));
        call_.storage[filled("$Indices")] = "@primitives";
        for (const Slot& input : vertex_.inputs) {
            if (!input.read) continue;
            if (wishes_.constant_inputs.contains(input.name)) {
                parts_["before_vertex"] +=
                    fmt::format("        {} = {}({});\n", vertex_.shader.access(input), spelling(input.type),
                                wishes_.constant_inputs.at(input.name));
                continue;
            }
            std::string block = input.name + "Data";
            block[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(block[0])));
            block = own_name(block);
            const std::string array = own_name(input.name + (input.name.ends_with('_') ? "data" : "_data"));
            call_.storage[block] = input.name;
            parts_["attributes"] +=
                fmt::format("layout({}) readonly buffer {} {{ {} {}[]; }};\n",
                            bindings_.layout("block " + block), block, spelling(input.type), array);
            parts_["before_vertex"] +=
                fmt::format("        {} = {}[{}];\n", vertex_.shader.access(input), array,
                            wishes_.instance_inputs.contains(input.name) ? "$instance" : "$index");
        }
        parts_["before_vertex"] += indented(vertex_.resets, "        ");
        parts_["before_geometry"] += indented(geometry_.resets);

        for (const Slot& input : geometry_.inputs) {
            const Slot* output = output_feeding(input, vertex_.outputs);
            if (!input.read || output == nullptr) continue;
            std::string access = geometry_.shader.access(input);
            access.insert(std::min(access.find('.'), access.size()), "[$corner]");
            parts_["after_vertex"] +=
                fmt::format("        {} = {};\n", access, vertex_.shader.access(*output));
        }

        std::string& macros = parts_["vertex_macros"];
        for (const Directive& directive : vertex_.shader.text.files[0].directives)
            if (directive.name == "define")
                macros += fmt::format("#undef {}\n", vertex_.shader.text.files[0].at(directive.first + 2));
    }

    /// The shader that draws includes none of the user's text, so it needs the outputs' structs again.
    void describe_structs(const Type& type) {
        for (const Type& part : type.parts) describe_structs(part);
        if (type.kind != Type::Kind::structure) return;
        std::string text = fmt::format("struct {} {{", type.name);
        for (const Type& part : type.parts) text += fmt::format(" {} {};", spelling(part), part.field);
        std::string& all = parts_["users_structs"];
        if (all.find(text) == std::string::npos) all += text + " };\n";
    }

    void describe_outputs(const Locations& locations, const std::vector<PrimitiveValue>& values) {
        const bool mesh = wishes_.via == Via::mesh;
        const std::string each = mesh ? "[]" : "";
        const std::string place = mesh ? "[$place]" : "";
        std::string members;
        std::vector<std::string> sources;
        std::string& outputs = parts_["outputs"];
        std::string& writes = parts_["writes"];
        std::string per_vertex;
        std::string per_primitive;
        for (const BuiltIn& kept : kept_) {
            members += fmt::format("    {} $gs_{};\n", kept.type, kept.name);
            sources.push_back("$gs_" + kept.name);
            if (kept.name == "PrimitiveID" || (kept.name == "Layer" && !wishes_.layered)) continue;
            (kept.of_primitive ? per_primitive : per_vertex) +=
                fmt::format(" {} gl_{};", kept.type, kept.name);
            if (mesh && kept.of_primitive)
                parts_["primitive_writes"] +=
                    fmt::format("    gl_MeshPrimitivesEXT[$place].gl_{0} = $gs_{0};\n", kept.name);
            else
                writes += fmt::format("    {0}gl_{1} = $vertex.$gs_{1};\n",
                                      mesh ? "gl_MeshVerticesEXT[$place]." : "", kept.name);
        }
        if (mesh)
            outputs = fmt::format(
                "out gl_MeshPerVertexEXT {{{} }} gl_MeshVerticesEXT[];\n"
                "perprimitiveEXT out gl_MeshPerPrimitiveEXT {{{} bool gl_CullPrimitiveEXT; }} "
                "gl_MeshPrimitivesEXT[];\n",
                per_vertex, per_primitive);
        else if (per_vertex.find('[') != std::string::npos)
            outputs = fmt::format("out gl_PerVertex {{{} }};\n", per_vertex);
        if (!mesh && !per_primitive.empty())
            extensions_ += "#extension GL_ARB_shader_viewport_layer_array : require\n";

        const std::vector<Slot>& slots = geometry_.outputs;
        for (std::size_t i = 0; i < slots.size(); ++i) {
            const Slot& slot = slots[i];
            describe_structs(slot.type);
            sources.push_back(geometry_.shader.access(slot));
            std::string member = sources.back();
            std::ranges::replace(member, '.', '_');
            members += fmt::format("    {} {};\n", spelling(slot.type), member);
            const std::string head =
                fmt::format("layout(location = {}) ", locations.find(key_of(slot)).value());
            if (slot.block.empty()) {
                outputs += fmt::format("{}{}out {} $out_{}{};\n", head, interpolation_of(slot),
                                       spelling(slot.type), member, each);
                writes += fmt::format("    $out_{0}{1} = $vertex.{0};\n", member, place);
                continue;
            }
            const std::string field = geometry_.shader.now(slot.name);
            if (i == 0 || slots[i - 1].block != slot.block)
                outputs += fmt::format("{}out ${} {{\n", head, slot.block);
            outputs += fmt::format("    {}{} {};\n", interpolation_of(slot), spelling(slot.type), field);
            if (i + 1 == slots.size() || slots[i + 1].block != slot.block)
                outputs += fmt::format("}} $out_{}{};\n", slot.block, each);
            writes += fmt::format("    $out_{}{}.{} = $vertex.{};\n", slot.block, place, field, member);
        }
        for (const auto& [name, location] : values) {
            outputs += fmt::format("layout(location = {}) flat out int $out_{}{};\n", location, name, each);
            writes += fmt::format("    $out_{0}{1} = $vertex.$gs_{0};\n", name, place);
        }
        parts_["vertex_struct"] = fmt::format("struct $Vertex {{\n{}}};\n", members);
        parts_["values"] = fmt::format("{}", fmt::join(sources, ", "));
    }

    const Library& vertex_;
    const Library& geometry_;
    const Wishes& wishes_;
    Bindings& bindings_;
    Strips strips_;
    std::set<std::string> users_names_;
    std::map<std::string, std::string> parts_;
    std::vector<BuiltIn> kept_;
    std::string extensions_;
    DrawCall call_;
};

}  // namespace

RouteShaders write_route(const Library& vertex, const Library& geometry, const GeometryLayout& layout,
                         const Locations& locations, const std::vector<PrimitiveValue>& values,
                         bool has_flat_varyings, const Wishes& wishes, Bindings& bindings) {
    return RouteWriter(vertex, geometry, wishes, bindings)
        .write(layout, locations, values, has_flat_varyings);
}

}  // namespace gsplay::glsl::edit
