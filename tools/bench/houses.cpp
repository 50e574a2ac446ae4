#include "tools/bench/houses.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "common/shader/source.hpp"

namespace gsplay::bench {
namespace {

using WordList = std::vector<std::uint32_t>;

constexpr std::array<std::array<float, 2>, 5> house_corners{{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}, {0, 2}}};
constexpr int vertex_words = 5;

void append_floats(WordList& words, std::initializer_list<float> values) {
    for (const float value : values) words.push_back(std::bit_cast<std::uint32_t>(value));
}

struct Grid {
    explicit Grid(int houses)
        : side(static_cast<int>(std::ceil(std::sqrt(houses)))),
          // A multiple of 2^-20, like every place, so that each method's sums are exact.
          house_size(std::floor(0x1p19F / static_cast<float>(side)) * 0x1p-20F) {}

    [[nodiscard]] glm::vec2 place(int house) const {
        return glm::vec2(house % side * 4 + 2, house / side * 4 + 2) * house_size - 1.0F;
    }

    int side;
    float house_size;
};

void append_vertex(WordList& words, glm::vec2 position, int house) {
    const auto channel = [&](int period) {
        return static_cast<float>(house % period + 1) / static_cast<float>(period);
    };
    append_floats(words, {position.x, position.y, channel(3), channel(5), channel(17)});
}

std::shared_ptr<const Program> house_program(HouseMethod method, const std::filesystem::path& shaders,
                                             Session& session) {
    const std::array<std::vector<std::string>, 3> stages{
        {{"bench/point.vert", "bench/house.geom", "coloured.frag"},
         {"bench/built.vert", "coloured.frag"},
         {"bench/corner.vert", "coloured.frag"}}};
    ProgramSource source;
    FileSet files;
    Diagnostics diagnostics;
    for (const std::string& file : stages.at(static_cast<std::size_t>(method)))
        source.shaders.push_back(read_shader({shaders / file}, {}, files, diagnostics));
    const std::optional<ProgramInterface> interface = session.compiler().inspect(source, diagnostics);
    if (!interface) throw Refusal(diagnostics.all().back());
    return std::make_shared<Program>(Program{source, *interface});
}

std::vector<AttributeBinding> position_and_color(WordList words, bool per_instance) {
    const Words shared = std::make_shared<WordList>(std::move(words));
    return {{"position", {.rows = 2}, shared, {}, 0, vertex_words, per_instance},
            {"color", {.rows = 3}, shared, {}, 2, vertex_words, per_instance}};
}

Draw built_houses(const Grid& grid, int houses) {
    WordList vertices;
    WordList indices;
    for (int house = 0; house < houses; ++house) {
        for (const auto& [right, up] : house_corners)
            append_vertex(vertices, grid.place(house) + glm::vec2(right, up) * grid.house_size, house);
        for (const int corner : {0, 1, 2, 2, 1, 3, 2, 3, 4}) indices.push_back(house * 5 + corner);
    }
    return {.bindings = {.attributes = position_and_color(std::move(vertices), false)},
            .count = static_cast<std::uint32_t>(indices.size()),
            .indices = std::make_shared<WordList>(std::move(indices))};
}

Draw houses_from_points(const Grid& grid, const HouseScene& scene) {
    const bool instanced = scene.method == HouseMethod::instancing;
    WordList points;
    for (int house = 0; house < scene.houses; ++house)
        append_vertex(points, scene.draw_each ? glm::vec2() : grid.place(house), house);
    Draw draw{.bindings = {.attributes = position_and_color(std::move(points), instanced)},
              .topology = Topology::points,
              .count = static_cast<std::uint32_t>(scene.houses)};
    if (instanced) {
        WordList corners;
        for (const auto& [right, up] : house_corners) append_floats(corners, {right, up});
        draw.bindings.attributes.push_back(
            {"corner", {.rows = 2}, std::make_shared<WordList>(corners), {}, 0, 2});
        draw.topology = Topology::triangle_strip;
        draw.instances = std::exchange(draw.count, house_corners.size());
    }
    return draw;
}

}  // namespace

std::string_view name_of(HouseMethod method) {
    return std::array{"geometry shader", "vertex buffer", "instancing"}.at(static_cast<std::size_t>(method));
}

std::shared_ptr<const Plan> plan_houses(const HouseScene& scene, const std::filesystem::path& shaders,
                                        Session& session) {
    const Grid grid(scene.houses);
    Draw all = scene.method == HouseMethod::vertex_buffer ? built_houses(grid, scene.houses)
                                                          : houses_from_points(grid, scene);
    all.bindings.program = house_program(scene.method, shaders, session);

    auto plan = std::make_shared<Plan>();
    plan->targets = {{"screen", {.width = scene.size.x, .height = scene.size.y}}};
    Pass pass{.colors = {0}, .clear_color = plan->clear};
    for (int index = 0; index < (scene.draw_each ? scene.houses : 1); ++index) {
        Draw& draw = plan->draws.emplace_back(all);
        const glm::vec2 shift = scene.draw_each ? grid.place(index) : glm::vec2();
        if (scene.draw_each) {
            draw.first = index;
            draw.count = 1;
        }
        for (const Uniform& uniform : draw.bindings.program->interface.uniforms) {
            draw.bindings.uniforms.push_back(
                {uniform.name, uniform.type, plan->uniform_words.size(), Origin::scene});
            if (uniform.name == "size")
                append_floats(plan->uniform_words, {grid.house_size});
            else
                append_floats(plan->uniform_words, {shift.x, shift.y});
        }
        pass.draws.push_back(index);
    }
    plan->steps = {pass};
    return plan;
}

}  // namespace gsplay::bench
