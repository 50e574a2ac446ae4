#pragma once

#include <string_view>

/// The GLSL around the user's shaders. Names in capitals are macros that `lower.cpp` defines. An empty
/// function that `stage_functions.hpp` names is replaced by that one.
namespace gsplay::glsl::route_shaders {

/// Stands before each of the others.
inline constexpr std::string_view shared = R"(
layout(push_constant) uniform Batch {
    uint first_run, runs, primitives, first, runs_per_instance, layer, read_counter, capture_counter, zero;
    uint starts[ARRAYS];
} batch;

uvec4 vertex[VECTORS];  // the one that is being emitted, or drawn
#define WORD(of, place) of[(place) / 4][(place) % 4]

// Which vertex of a strip is a corner of its nth primitive. Every other triangle is turned round, so that
// all wind alike, and the provoking vertex stays in its place.
uint strip_vertex(uint n, uint corner) {
    if (OUT_CORNERS < 3 || n % 2 == 0) return n + corner;
    if (FIRST_PROVOKES) return n + (3 - corner) % 3;
    return n + (corner == 2 ? 2 : 1 - corner);
}
const uint provoking_corner = FIRST_PROVOKES ? 0 : OUT_CORNERS - 1;
)";

/// Runs the user's shaders, which call the route's `emit_vertex` and `end_primitive`.
inline constexpr std::string_view running = R"(
layout(set = SET, binding = 0) readonly buffer Indices { uint indices[]; };
layout(set = SET, binding = 1) readonly buffer Attributes { uint attribute_words[]; };
layout(set = SET, binding = 2) readonly buffer Feedback { uint feedback_words[]; };

int vertex_index, instance_index, primitive_index, invocation_index;
uvec4 attributes[LOCATIONS];
uvec4 shaded[IN_VECTORS];
uvec4 corners[IN_CORNERS * IN_VECTORS];

uint emitted, in_strip, primitives;  // of this run; `primitives` leaves out the strip that is being made

void keep_vertex();

void emit_vertex() {
    if (emitted == MOST_VERTICES) return;
    keep_vertex();
    ++emitted;
    ++in_strip;
}

void end_primitive() {
    primitives += max(in_strip + 1, OUT_CORNERS) - OUT_CORNERS;
    in_strip = 0;
}

void vertex_shader() {}

// It passes the primitive on, without its adjacent vertices.
void geometry_shader() {
    [[unroll]] for (int corner = 0; corner < OUT_CORNERS; ++corner) {
        int from = IN_CORNERS == 6 ? 2 * corner : IN_CORNERS == 4 ? corner + 1 : corner;
        [[unroll]] for (int i = 0; i < min(IN_VECTORS, VECTORS); ++i) vertex[i] = corners[from * IN_VECTORS + i];
#ifdef PRIMITIVE_ID_WORD
        WORD(vertex, PRIMITIVE_ID_WORD) = primitive_index;
#endif
        emit_vertex();
    }
    end_primitive();
}

void shade_corner(int corner) {
    uint index = batch.first + primitive_index * IN_CORNERS + corner, instance = instance_index;
#if INDEXED
    index = indices[index];
#endif
    vertex_index = int(index);
    PULL_ATTRIBUTES
    vertex_shader();
    [[unroll]] for (int i = 0; i < IN_VECTORS; ++i) corners[corner * IN_VECTORS + i] = shaded[i] ^ batch.zero;
}

void run_shaders(uint run) {
    emitted = in_strip = primitives = 0;
    if (run >= batch.runs) return;
    uint number = (batch.first_run + run) / INVOCATIONS;
    uint instance = INSTANCED ? number / batch.primitives : 0;
    uint primitive = number - instance * batch.primitives;
#if COUNTED_STRIDE
    if (primitive >= feedback_words[batch.read_counter] / (4 * COUNTED_STRIDE * IN_CORNERS)) return;
#endif
    instance_index = int(instance);
    primitive_index = int(primitive);
    invocation_index = int((batch.first_run + run) % INVOCATIONS);
    // With no loop: a driver may not unroll one whose body has loops, and would then index `corners` slowly.
    shade_corner(0);
    if (IN_CORNERS > 1) shade_corner(1);
    if (IN_CORNERS > 2) shade_corner(2);
    if (IN_CORNERS > 3) shade_corner(3);
    if (IN_CORNERS > 4) shade_corner(4), shade_corner(5);
    geometry_shader();
    end_primitive();
}
)";

/// Ends a vertex shader.
inline constexpr std::string_view drawing = R"(
#define FLAT_OUTPUT(at, name, word) layout(location = at) flat out int name;
FLAT_OUTPUTS
#undef FLAT_OUTPUT

void write_outputs() {}

// A primitive that is not to be drawn has all its vertices far outside the picture.
void draw_vertex(bool wanted) {
    if (!wanted) vertex[0] = floatBitsToUint(vec4(65536.0, 65536.0, 0.0, 1.0));
    write_outputs();
#define FLAT_OUTPUT(at, name, word) name = int(word);
    FLAT_OUTPUTS
#if LAYER_WRITTEN
    gl_Layer = int(WORD(vertex, LAYER_WORD));
#endif
#if VIEWPORT_WRITTEN
    gl_ViewportIndex = int(WORD(vertex, VIEWPORT_WORD));
#endif
}
)";

/// Each vertex runs the shaders as far as itself.
inline constexpr std::string_view vertex = R"(
uint wanted, wanted_corner;  // a vertex of the run where they are shared, else a primitive and its corner
uvec4 kept[VECTORS];
uint kept_layer;
bool found;

void keep_vertex() {
    if (found) return;
#if SHARED_VERTICES
    found = emitted == wanted;
    if (found) kept = vertex;
#else
    uint n = wanted - primitives;  // it is the nth of this strip, if the strip gets so far
    if (in_strip == strip_vertex(n, wanted_corner)) kept = vertex;
#if PICKS_PRIMITIVES
    if (in_strip == strip_vertex(n, provoking_corner)) kept_layer = DESTINATION(vertex, 0);
#endif
    found = in_strip == n + OUT_CORNERS - 1;
#endif
}

void main() {
    uint number = uint(gl_VertexIndex) % VERTICES_PER_RUN;
    wanted = SHARED_VERTICES != 0 ? number : number / OUT_CORNERS;
    wanted_corner = number % OUT_CORNERS;
    found = false;
    kept_layer = 0;
    [[unroll]] for (int i = 0; i < VECTORS; ++i) kept[i] = uvec4(0);
    run_shaders(gl_InstanceIndex * batch.runs_per_instance + uint(gl_VertexIndex) / VERTICES_PER_RUN);
    vertex = kept;
    draw_vertex(found && kept_layer == batch.layer);
}
)";

/// What the three shaders of the compute route share.
inline constexpr std::string_view compute_buffers = R"(
layout(set = SET, binding = 4) ACCESS buffer Vertices { uvec4 vertices[]; };
layout(set = SET, binding = 5) ACCESS buffer Lists {
    uint index_count, instance_count, first_index, vertex_offset, first_instance;  // an indirect draw
    uint primitives_before, primitives_after;  // in all batches, without this one and with it
    uint unused;
    uint sums[MOST_WORKGROUPS];
    uint lists[];
};

// A run's vertices lie together, which the draw reads quickest. Its ends lie beside those of the next run.
uint vertex_place(uint run, uint vertex) { return run * MOST_VERTICES + vertex; }
uint end_place(uint run, uint primitive) { return (1 + primitive) * batch.runs + run; }
uint index_place(uint index) { return (1 + MOST_PRIMITIVES) * batch.runs + index; }
)";

/// Each run stores its vertices in places of its own, and notes where each primitive ends.
inline constexpr std::string_view compute_store = R"(
layout(local_size_x = WORKGROUP) in;

void keep_vertex() {
    uint run = gl_GlobalInvocationID.x;
    [[unroll]] for (int i = 0; i < VECTORS; ++i) vertices[vertex_place(run, emitted) * VECTORS + i] = vertex[i];
    if (in_strip + 1 < OUT_CORNERS) return;
    uint n = in_strip + 1 - OUT_CORNERS;
    if (primitives + n < MOST_PRIMITIVES) lists[end_place(run, primitives + n)] = (emitted - in_strip) << 16 | n;
}

void main() {
    uint run = gl_GlobalInvocationID.x;
    if (run == 0) primitives_before = batch.first_run == 0 ? 0 : primitives_after;
    if (run >= batch.runs) return;
    run_shaders(run);
    lists[run] = primitives;
    if (primitives > 0) atomicAdd(sums[gl_WorkGroupID.x], primitives);
}
)";

/// Puts the primitives in the order of their runs, by a prefix sum: blending and depth ties depend on it.
inline constexpr std::string_view compute_gather = R"(
layout(local_size_x = WORKGROUP) in;
layout(set = SET, binding = 3) buffer Capture { uint captured[]; };

shared uint before_workgroup;
shared uint counts[WORKGROUP];

void main() {
    uint run = gl_GlobalInvocationID.x, lane = gl_LocalInvocationID.x;
    uint count = run < batch.runs ? lists[run] : 0;
    counts[lane] = count;
    if (lane == 0) before_workgroup = 0;
    barrier();
    uint part = 0;
    for (uint group = lane; group < gl_WorkGroupID.x; group += WORKGROUP) part += sums[group];
    if (part > 0) atomicAdd(before_workgroup, part);
    barrier();
    bool is_last = run + 1 == batch.runs;
    if (count == 0 && !is_last) return;
    uint first = before_workgroup;
    for (uint other = 0; other < lane; ++other) first += counts[other];

#if CAPTURED_WORDS
    const uint captured_places[CAPTURED_WORDS] = uint[](CAPTURED_PLACES);
    uint room = batch.capture_counter / (CAPTURED_WORDS * OUT_CORNERS);
#endif
    for (uint primitive = 0; primitive < count; ++primitive) {
        uint end = lists[end_place(run, primitive)];
        [[unroll]] for (uint corner = 0; corner < OUT_CORNERS; ++corner) {
            uint place = vertex_place(run, (end >> 16) + strip_vertex(end & 0xffff, corner));
            lists[index_place((first + primitive) * OUT_CORNERS + corner)] = place;
#if CAPTURED_WORDS
            uint number = primitives_before + first + primitive;
            if (number >= room) continue;
            for (uint i = 0; i < CAPTURED_WORDS; ++i)
                captured[(number * OUT_CORNERS + corner) * CAPTURED_WORDS + i] =
                    WORD(vertices, place * VECTORS * 4 + captured_places[i]);
#endif
        }
    }
    if (!is_last) return;
    index_count = (first + count) * OUT_CORNERS;
    instance_count = 1;
    first_index = PICKS_PRIMITIVES != 0 ? 0 : FIRST_SUM_WORD + MOST_WORKGROUPS + index_place(0);
    vertex_offset = first_instance = 0;
#if CAPTURED_WORDS
    primitives_after = min(primitives_before + first + count, room);
    captured[batch.capture_counter] = primitives_after * OUT_CORNERS * CAPTURED_WORDS * 4;
#endif
}
)";

/// Draws the stored vertices.
inline constexpr std::string_view compute_draw = R"(
void main() {
    uint place = gl_VertexIndex;
    bool wanted = true;
#if PICKS_PRIMITIVES
    // The draw has no indices, so that each corner can find its primitive's provoking vertex.
    uint provoking = lists[index_place(place - place % OUT_CORNERS + provoking_corner)];
    wanted = DESTINATION(vertices, provoking * VECTORS * 4) == batch.layer;
    place = lists[index_place(place)];
#endif
    [[unroll]] for (int i = 0; i < VECTORS; ++i) vertex[i] = vertices[place * VECTORS + i];
    draw_vertex(wanted);
}
)";

/// Each invocation is a run. A mesh must say how large it is before it writes anything, so unless all runs
/// emit alike they first run to count.
inline constexpr std::string_view mesh = R"(
layout(local_size_x = RUNS) in;
layout(OUT_PRIMITIVE, max_vertices = RUNS * MOST_VERTICES, max_primitives = RUNS * MOST_PRIMITIVES) out;
#define FLAT_OUTPUT(at, name, word) layout(location = at) flat out int name[];
FLAT_OUTPUTS
#undef FLAT_OUTPUT
#if LAYER_WRITTEN || VIEWPORT_WRITTEN
perprimitiveEXT out gl_MeshPerPrimitiveEXT {
#if LAYER_WRITTEN
    int gl_Layer;
#endif
#if VIEWPORT_WRITTEN
    int gl_ViewportIndex;
#endif
} gl_MeshPrimitivesEXT[];
#endif

shared uint counts[RUNS];
uvec2 first, own;  // of the mesh's vertices and primitives
bool counting;
int output_index;
uvec2 first_layer, second_layer;  // with the viewport, of the two vertices before this one

void write_outputs() {}

void keep_vertex() {
    if (counting || emitted >= own.x) return;
    output_index = int(first.x + emitted);
    write_outputs();
#define FLAT_OUTPUT(at, name, word) name[output_index] = int(word);
    FLAT_OUTPUTS
#if LAYER_WRITTEN || VIEWPORT_WRITTEN
    uvec2 last_layer = uvec2(WORD(vertex, LAYER_WORD), WORD(vertex, VIEWPORT_WORD));
    uvec2 layer = provoking_corner == OUT_CORNERS - 1 ? last_layer : OUT_CORNERS == 2 ? second_layer : first_layer;
    first_layer = second_layer;
    second_layer = last_layer;
#endif
    if (in_strip + 1 < OUT_CORNERS) return;
    uint n = in_strip + 1 - OUT_CORNERS;
    if (primitives + n >= own.y) return;
    uint primitive = first.y + primitives + n, strip = first.x + emitted - in_strip;
#if OUT_CORNERS == 1
    gl_PrimitivePointIndicesEXT[primitive] = strip + n;
#elif OUT_CORNERS == 2
    gl_PrimitiveLineIndicesEXT[primitive] = strip + uvec2(n, n + 1);
#else
    gl_PrimitiveTriangleIndicesEXT[primitive] =
        strip + uvec3(strip_vertex(n, 0), strip_vertex(n, 1), strip_vertex(n, 2));
#endif
#if LAYER_WRITTEN
    gl_MeshPrimitivesEXT[primitive].gl_Layer = int(layer.x);
#endif
#if VIEWPORT_WRITTEN
    gl_MeshPrimitivesEXT[primitive].gl_ViewportIndex = int(layer.y);
#endif
}

void main() {
    uint run = gl_GlobalInvocationID.x, lane = gl_LocalInvocationID.x;
    first_layer = second_layer = uvec2(0);
#if ALWAYS_ALL && !COUNTED_STRIDE
    own = uvec2(MOST_VERTICES, MOST_PRIMITIVES);
    first = lane * own;
    uvec2 total = min(batch.runs - gl_WorkGroupID.x * RUNS, RUNS) * own;
#else
    counting = true;
    run_shaders(run);
    own = uvec2(emitted, primitives);
    counts[lane] = emitted << 16 | primitives;
    barrier();
    uint before = 0, sum = 0;
    [[unroll]] for (uint other = 0; other < RUNS; ++other) {
        if (other == lane) before = sum;
        sum += counts[other];
    }
    first = uvec2(before >> 16, before & 0xffff);
    uvec2 total = uvec2(sum >> 16, sum & 0xffff);
#endif
    SetMeshOutputsEXT(total.x, total.y);
    counting = false;
    if (own.x > 0) run_shaders(run);
}
)";

}  // namespace gsplay::glsl::route_shaders
