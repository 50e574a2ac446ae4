#include "common/scene/piglit/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/assets/texture/texture_source.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/limits.hpp"
#include "common/plan/frame.hpp"

namespace gsplay::piglit {
namespace {

using Color = std::array<double, 4>;

constexpr std::array<Color, 4> red_green_blue_white{{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}}};

AttributeBinding attribute_of(const Varying& input, ValueType type, const std::vector<double>& values,
                              bool constant, std::string note) {
    type.scalar = input.type.scalar;
    return {.name = input.name,
            .type = type,
            .words = std::make_shared<std::vector<std::uint32_t>>(to_words(type.scalar, values)),
            .stride = constant ? 0 : type.words(),
            .note = std::move(note)};
}

std::optional<AttributeBinding> vertex_data_for(const Varying& input,
                                                const std::vector<VertexColumn>& columns) {
    const ValueType& type = input.type;
    std::vector<double> values;
    for (const VertexColumn& column : columns) {
        if (column.name != input.name) continue;
        if (column.element >= type.elements() || column.matrix_column >= type.columns)
            refuse("bad-vertex-data", column.where, fmt::format("{} is a {}", input.name, name_of(type)));
        const std::size_t count = column.values.size() / column.rows;
        if (values.empty()) values = unfed_values(type, count);
        const int offset = (column.element * type.columns + column.matrix_column) * type.rows;
        for (std::size_t vertex = 0; vertex < count; ++vertex)
            std::copy_n(&column.values[vertex * column.rows], std::min(column.rows, type.rows),
                        &values[vertex * type.components() + offset]);
    }
    if (values.empty()) return std::nullopt;
    return attribute_of(input, type, values, false, "[vertex data]");
}

/// Four values for each vertex, of which the input takes those that it has room for.
AttributeBinding four_values_for(const Varying& input, const std::vector<double>& fours, std::string note) {
    const std::size_t count = fours.size() / 4;
    std::vector<double> values = unfed_values(input.type, count);
    for (std::size_t vertex = 0; vertex < count; ++vertex)
        std::copy_n(&fours[vertex * 4], input.type.rows, &values[vertex * input.type.components()]);
    return attribute_of(input, input.type, values, count == 1, std::move(note));
}

/// shader_runner binds its own names to locations 0 and 1, and feeds whatever else the linker puts there.
const Varying* input_at(const std::vector<Varying>& inputs, std::string_view name, int location) {
    for (const Varying& input : inputs)
        if (input.name == name && !input.location) return &input;
    for (const Varying& input : inputs)
        if (input.location == location) return &input;
    for (const Varying& input : inputs)
        if (location == 0 && input.used && !input.location && input.name != "piglit_texcoord") return &input;
    return nullptr;
}

ValueType type_named(const std::string& name, const Location& where) {
    if (const auto type = value_type_named(name); type && type->scalar != Scalar::boolean) return *type;
    refuse("unknown-command", where, fmt::format("gsplay does not know the uniform type {}", name));
}

/// The index of a uniform, and of the element that the name picks.
std::pair<std::size_t, int> find_uniform(const std::vector<Uniform>& uniforms, const std::string& name,
                                         int block_index, const Location& where) {
    for (std::size_t index = 0; index < uniforms.size(); ++index) {
        // A member of an array of blocks is written without the block's index.
        std::string written = uniforms[index].name;
        const std::string& block = uniforms[index].block;
        if (block.ends_with(fmt::format("[{}]", block_index)) && !name.starts_with(block))
            written = block.substr(0, block.find('[')) + written.substr(block.size());
        if (name == written) return {index, 0};
        if (!name.starts_with(written + "[")) continue;
        for (int element = 0; element < uniforms[index].type.array_size; ++element)
            if (name == fmt::format("{}[{}]", written, element)) return {index, element};
    }
    refuse("unknown-uniform", where, fmt::format("the program has no uniform {}", name));
}

template <typename Paint>
Texture painted(int width, int height, const Sampler& sampler, const Location& where, Paint paint) {
    TextureSource source{.size = std::array{width, height, 1}};
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) source.texels.push_back(paint(x, y));
    return make_texture(source, sampler, where);
}

Texture commanded_texture(const Command& command) {
    constexpr int widest = 2048;
    const Location& where = command.where;
    if (command.verb == Verb::texture_miptree) {
        Texture tree{{TextureKind::d2, Format::rgba8, 8, 8}};
        for (int level = 0; level < 4; ++level) {
            const auto flat = [&](int, int) { return red_green_blue_white.at(level); };
            tree.levels.push_back(painted(8 >> level, 8 >> level, {""}, where, flat).levels[0]);
        }
        return tree;
    }
    const bool checkered = command.verb == Verb::texture_checkerboard;
    if (checkered && command.numbers[1] != 0)
        refuse("unknown-command", where, "gsplay fills only level 0 with a checkerboard");
    const int width = command.whole(checkered ? 2 : 1, checkered ? 2 : 1, widest);
    const int height = command.whole(checkered ? 3 : 2, checkered ? 2 : 1, widest);
    if (command.verb == Verb::texture_shadow) {
        const Sampler sampler{"", command.says("shadowRect") ? TextureKind::rectangle : TextureKind::d2,
                              Scalar::real, true};
        return painted(width, height, sampler, where,
                       [&](int x, int) { return Color{x / std::max(width - 1.0, 1.0)}; });
    }
    return painted(width, height, {""}, where, [&](int x, int y) {
        if (!checkered) return red_green_blue_white.at((x < width / 2 ? 0 : 1) + (y < height / 2 ? 0 : 2));
        const double* color = &command.numbers[(x / (width / 2) + y / (height / 2)) % 2 == 0 ? 4 : 8];
        return Color{color[0], color[1], color[2], color[3]};
    });
}

}  // namespace

Comparison comparison_named(std::string word, const Location& where) {
    if (word.starts_with("GL_")) word.erase(0, 3);
    word = lower_case(word);
    return named<Comparison>({{"never", Comparison::never},
                              {"less", Comparison::less},
                              {"equal", Comparison::equal},
                              {"lequal", Comparison::less_equal},
                              {"greater", Comparison::greater},
                              {"notequal", Comparison::not_equal},
                              {"gequal", Comparison::greater_equal},
                              {"always", Comparison::always}},
                             word, where);
}

Inputs::Inputs(const Script& script, std::shared_ptr<const Program> program,
               std::vector<std::uint32_t>& words)
    : program_(std::move(program)), words_(words) {
    for (const Uniform& uniform : program_->interface.uniforms) {
        std::vector<double> values = uniform.initialiser;
        slots_.push_back({uniform.name, uniform.type, words_.size(),
                          values.empty() ? Origin::unset : Origin::initialiser});
        values.resize(static_cast<std::size_t>(uniform.type.components()));
        std::ranges::copy(to_words(uniform.type.scalar, values), std::back_inserter(words_));
    }
    for (const Sampler& sampler : program_->interface.samplers)
        unit_of_sampler_[sampler.name] = sampler.binding.value_or(0);

    if (const StageInterface* stage = program_->interface.find(Stage::vertex)) vertex_inputs_ = stage->inputs;
    for (const VertexColumn& column : script.columns)
        if (std::ranges::count(vertex_inputs_, column.name, &Varying::name) == 0)
            refuse("unknown-input", column.where, "the vertex shader has no input " + column.name);
    for (const Varying& input : vertex_inputs_) {
        constants_[input.name] = four_values_for(input, {0, 0, 0, 1}, "nothing");
        if (const auto binding = vertex_data_for(input, script.columns); binding && input.used)
            arrays_.push_back(*binding);
    }
}

void Inputs::apply(const Command& command) {
    if (command.verb == Verb::uniform) {
        set_uniform(command);
    } else if (command.verb == Verb::block_index) {
        block_index_ = command.whole(0, 0, 0xffff);
    } else if (command.verb == Verb::vertex_attribute) {
        const auto input = std::ranges::find(vertex_inputs_, command.words[0], &Varying::name);
        if (input == vertex_inputs_.end())
            refuse("unknown-input", command.where, "the vertex shader has no input " + command.words[0]);
        constants_[input->name] = four_values_for(*input, command.numbers, "vertex attrib");
    } else if (command.verb == Verb::texture_parameter) {
        set_texture_parameter(command);
    } else {
        set_texture(command);
    }
}

void Inputs::set_uniform(const Command& command) {
    const Location& where = command.where;
    const ValueType given = type_named(command.words[0], where);
    const std::string& name = command.words[1];
    if (std::ssize(command.words) - 2 < given.components())
        refuse("bad-command", where, fmt::format("a {} takes {} values", name_of(given), given.components()));
    std::vector<double> values(static_cast<std::size_t>(given.components()));
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = parse_number(command.words[2 + index], given.scalar, where);

    if (given == ValueType{Scalar::integer})
        for (const std::string& sampler : {name, name + "[0]"})
            if (unit_of_sampler_.contains(sampler)) {
                unit_of_sampler_[sampler] = static_cast<int>(values[0]);
                return;
            }

    const auto [index, element] = find_uniform(program_->interface.uniforms, name, block_index_, where);
    UniformSlot& slot = slots_[index];
    const bool in_block = !program_->interface.uniforms[index].block.empty();
    const bool converts = slot.type.scalar == Scalar::boolean;
    // A block's memory takes the bits of either kind of integer.
    const auto is_whole = [](Scalar s) { return s == Scalar::integer || s == Scalar::unsigned_integer; };
    const bool same_bits = in_block && is_whole(slot.type.scalar) && is_whole(given.scalar);
    if (given.rows != slot.type.rows || given.columns != slot.type.columns ||
        (given.scalar != slot.type.scalar && !converts && !same_bits))
        refuse("wrong-shape", where, fmt::format("{} is a {}", slot.name, name_of(slot.type)));

    const std::size_t offset = words_.size();
    if ((offset + slot.type.words()) * 4 > limits::uniform_bytes)
        refuse("past-limit", where,
               fmt::format("the uniforms take more than {} bytes", limits::uniform_bytes));
    words_.resize(offset + slot.type.words());
    std::copy_n(&words_[slot.offset], slot.type.words(), &words_[offset]);
    const std::vector<std::uint32_t> value = to_words(converts ? Scalar::boolean : given.scalar, values);
    std::ranges::copy(value, &words_[offset + element * value.size()]);
    slot = {slot.name, slot.type, offset, Origin::scene, fmt::format("line {}", where.line)};
}

void Inputs::set_texture(const Command& command) {
    active_unit_ = command.whole(0, 0, 31);
    Unit unit{std::make_shared<Texture>(commanded_texture(command)),
              {.filter = Filter::nearest, .min_filter = Filter::nearest}};
    unit.sampling.wrap.fill(command.verb == Verb::texture_checkerboard ? Wrap::clamp_to_border
                                                                       : Wrap::clamp_to_edge);
    if (command.verb == Verb::texture_miptree) unit.sampling.mip_filter = Filter::nearest;
    if (command.verb == Verb::texture_shadow) unit.sampling.compare = Comparison::greater;
    units_[active_unit_] = std::move(unit);
}

void Inputs::set_texture_parameter(const Command& command) {
    const std::map<std::string, Filter> filters{{"nearest", Filter::nearest}, {"linear", Filter::linear}};
    const std::string& parameter = command.words[1];
    const std::string& value = command.words[2];
    Unit& unit = units_[active_unit_];
    if (parameter == "compare_func") {
        unit.sampling.compare = comparison_named(value, command.where);
    } else if (parameter == "mag") {
        unit.sampling.filter = named(filters, value, command.where);
    } else if (parameter == "min") {
        unit.sampling.min_filter = named(filters, value.substr(0, value.find("_mipmap_")), command.where);
        unit.sampling.mip_filter.reset();
        if (value.find('_') != std::string::npos)
            unit.sampling.mip_filter = named(filters, value.substr(value.rfind('_') + 1), command.where);
    } else if (parameter != "depth_mode" || value != "red") {
        refuse("unknown-command", command.where, "gsplay does not know the texture parameter " + parameter);
    }
}

TextureBinding Inputs::texture_for(const Sampler& sampler, const Location& where) const {
    const auto found = units_.find(unit_of_sampler_.at(sampler.name));
    const Unit unit = found == units_.end() ? Unit{} : found->second;
    if (!unit.texture || unit.texture->shape.kind != sampler.kind) {
        // OpenGL reads an empty unit as opaque black.
        Sampling sampling{Filter::nearest};
        if (sampler.shadow) sampling.compare = Comparison::never;
        return {sampler.name,
                std::make_shared<Texture>(make_texture({.texels = {{0, 0, 0, 1}}}, sampler, where)), sampling,
                "no texture"};
    }
    if (sampler.scalar != Scalar::real || sampler.shadow != is_depth(unit.texture->shape.format))
        refuse("wrong-texture", where, fmt::format("the texture does not fit the type of {}", sampler.name));
    return {sampler.name, unit.texture, unit.sampling, fmt::format("texture unit {}", found->first)};
}

Bindings Inputs::with(std::vector<AttributeBinding> attributes, const Location& where) const {
    Bindings bindings{program_, slots_, std::move(attributes)};
    for (const Varying& input : vertex_inputs_)
        if (input.used && std::ranges::count(bindings.attributes, input.name, &AttributeBinding::name) == 0)
            bindings.attributes.push_back(constants_.at(input.name));
    for (const Sampler& sampler : program_->interface.samplers)
        if (sampler.read) bindings.textures.push_back(texture_for(sampler, where));
    return bindings;
}

Bindings Inputs::for_arrays(const Location& where) const {
    return with(arrays_, where);
}

Bindings Inputs::for_rectangle(const std::vector<double>& corners, const std::vector<double>& coordinates,
                               const Location& where) const {
    std::vector<AttributeBinding> attributes;
    if (const Varying* input = input_at(vertex_inputs_, "piglit_vertex", 0); input != nullptr && input->used)
        attributes.push_back(four_values_for(*input, corners, "the rectangle's corners"));
    if (const Varying* input = input_at(vertex_inputs_, "piglit_texcoord", 1);
        input != nullptr && input->used && !coordinates.empty())
        attributes.push_back(four_values_for(*input, coordinates, "the rectangle's texture coordinates"));
    return with(std::move(attributes), where);
}

}  // namespace gsplay::piglit
