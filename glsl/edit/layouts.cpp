#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "glsl/edit/steps.hpp"
#include "glsl/text/tokens.hpp"

namespace gsplay::glsl::edit {
namespace {

/// The names that a statement needs a location or a binding for.
std::vector<std::string> keys_of(const Statement& statement) {
    if (statement.is_block) return {"block " + statement.words[statement.type].text};
    std::vector<std::string> keys;
    for (const Statement::Declarator& each : statement.declarators) keys.push_back(statement.name(each));
    return keys;
}

/// For a declaration that was not compiled: at least one location for each name, times its columns and
/// length.
std::uint32_t size_as_written(const Statement& statement) {
    std::uint32_t size = 0;
    std::uint32_t each = 1;
    for (std::size_t at = statement.type; at < statement.words.size(); ++at) {
        const std::string& text = statement.words[at].text;
        if (text.size() > 3 && text.starts_with("mat") && !is_name(text.substr(3))) each = text[3] - '0';
        if (at > 0 && statement.words[at - 1].text == "[") each *= std::clamp(std::atoi(text.c_str()), 1, 64);
        if (text == ";" && statement.words[at - 1].text != "}") size += std::exchange(each, 1);
    }
    return std::max(size, 1U);
}

void comment_out(const Statement& statement) {
    const Word& last = statement.words.back();
    if (!statement.words[0].first || last.file != &statement.file())
        throw Unsafe("a macro declares an unused input");
    File& file = statement.file();
    const std::string text = file.spelling(statement.words[0].lexeme, last.lexeme + 1);
    const std::size_t begin = file.lexemes[statement.words[0].lexeme].begin;
    file.cut(begin, last.own().end);
    file.insert(begin, fmt::format("/* {} is written by no stage */", text));
}

/// Where transform feedback puts each captured output, as a layout.
std::map<std::string, std::string> capture_layouts(const Spirv& module,
                                                   const std::vector<std::string>& captured) {
    const std::vector<Slot> outputs = slots_of(module, spv::StorageClassOutput);
    std::map<std::string, std::string> layouts;
    std::uint32_t offset = 0;
    for (const std::string& name : captured) {
        const auto output = std::ranges::find(outputs, name, key_of);
        if (output == outputs.end() || output->predefined() || output->location)
            throw Unsafe(fmt::format("the captured {} needs an xfb_offset, and is no plain output", name));
        layouts[name] = fmt::format(", xfb_buffer = 0, xfb_offset = {}", offset);
        offset += output->type.words() * 4;
    }
    return layouts;
}

}  // namespace

Bindings::Bindings(const ProgramInterface& interface) {
    for (const Uniform& uniform : interface.uniforms)
        if (uniform.binding)
            given_.emplace("block " + uniform.block.substr(0, uniform.block.find('[')), *uniform.binding);
    for (const auto& block : given_) taken_.insert(block.second);
    const std::set<std::uint32_t> of_blocks = taken_;
    for (const Sampler& sampler : interface.samplers) {
        if (!sampler.binding ||
            !given_.emplace(sampler.name.substr(0, sampler.name.find('[')), *sampler.binding).second)
            continue;
        samplers_apart_ |= of_blocks.contains(*sampler.binding);
        taken_.insert(*sampler.binding);
    }
}

std::uint32_t Bindings::binding(const std::string& name) {
    std::uint32_t free = 0;
    while (taken_.contains(free)) ++free;
    return *taken_.insert(given_.emplace(name, free).first->second).first;
}

std::uint32_t Bindings::set(const std::string& name) const {
    return samplers_apart_ && !name.starts_with("block ") ? 1 : 0;
}

std::string Bindings::layout(const std::string& name) {
    return fmt::format("{}binding = {}", set(name) > 0 ? "set = 1, " : "", binding(name));
}

void Locations::set(const std::string& name, std::uint32_t location, std::uint32_t size) {
    given_.emplace(name, location);
    taken_.emplace(location, location + size);
}

std::uint32_t Locations::place(const std::string& name, std::uint32_t size) {
    if (const std::optional<std::uint32_t> known = find(name)) return *known;
    std::uint32_t start = 0;
    for (const auto& [first, end] : taken_)
        if (first < start + size && end > start) start = end;
    set(name, start, size);
    return start;
}

std::optional<std::uint32_t> Locations::find(const std::string& name) const {
    const auto found = given_.find(name);
    return found == given_.end() ? std::nullopt : std::optional(found->second);
}

std::string key_of(const Slot& slot) {
    return slot.block.empty() ? slot.name : "block " + slot.block;
}

Locations locations_of(const std::vector<Slot>& slots) {
    Locations locations;
    std::map<std::string, std::uint32_t> sizes;
    for (const Slot& slot : slots) {
        sizes[key_of(slot)] += slot.vertex_type().locations();
        if (slot.location) locations.set(key_of(slot), *slot.location, slot.vertex_type().locations());
    }
    for (const Slot& slot : slots) locations.place(key_of(slot), sizes[key_of(slot)]);
    return locations;
}

void write_locations(Shader& shader, const std::string& storage, Locations& locations, bool are_fed,
                     const std::vector<std::string>& captured) {
    std::map<std::string, std::string> more = capture_layouts(shader.module, captured);
    for (const Slot& output : slots_of(shader.module, spv::StorageClassOutput))
        if (shader.module.decoration(output.variable, spv::DecorationIndex) == 1U)
            more[output.name] = ", index = 1";
    std::vector<const Statement*> lacking;
    for (const Statement& statement : shader.text.statements) {
        const std::vector<std::string> keys = keys_of(statement);
        if (statement.storage != storage || keys.empty() || keys[0].starts_with("gl_") ||
            keys[0].starts_with("block gl_"))
            continue;
        // It says nothing of an input, and Vulkan does not allow it there.
        for (std::size_t at = 0; storage == "in" && at < statement.type; ++at)
            if (const Word& word = statement.words[at]; word.text == "invariant")
                word.file->cut(word.own().begin, word.file->lexemes[word.lexeme + 1].begin);
        if (std::ranges::count(statement.words, "layout", &Word::text) == 0 ||
            std::ranges::count(statement.words, "location", &Word::text) == 0)
            lacking.push_back(&statement);
        else if (const std::optional<std::uint32_t> own = statement.layout_number("location");
                 own && !statement.active)
            locations.set(keys[0], *own, size_as_written(statement));
    }
    for (const Statement* statement : lacking) {
        std::vector<std::string> layouts;
        for (const std::string& key : keys_of(*statement)) {
            if (are_fed && statement->active && !locations.find(key)) break;
            layouts.push_back(
                fmt::format("location = {}{}", locations.place(key, size_as_written(*statement)), more[key]));
        }
        if (layouts.size() == keys_of(*statement).size()) {
            statement->add_layouts(layouts);
            continue;
        }
        for (const Statement::Declarator& each : statement->declarators)
            if (shader.text.count(statement->name(each)) > 1)
                throw Unsafe(
                    fmt::format("no stage writes its input {}", keys_of(*statement)[layouts.size()]));
        comment_out(*statement);
    }
}

void write_bindings(Shader& shader, Bindings& bindings) {
    for (const Statement& statement : shader.text.statements) {
        if (statement.storage != "uniform") continue;
        // These leave the layout to OpenGL's driver.
        for (const std::string_view word : {"shared", "packed"})
            if (const std::optional<std::size_t> at = statement.layout(word))
                statement.file().replace(statement.words[*at].own().begin, statement.words[*at].own().end,
                                         "std140");
        if (!statement.is_block && !statement.is_sampler()) continue;
        if (statement.active && statement.words[statement.type].text.find("Rect") != std::string::npos &&
            !statement.is_block)
            throw Unsafe("Vulkan has no rectangle textures");
        std::vector<std::string> layouts;
        for (const std::string& key : keys_of(statement))
            if (!statement.layout("binding"))
                layouts.push_back(bindings.layout(key));
            else if (bindings.set(key) > 0 && !statement.layout("set"))
                layouts.emplace_back("set = 1");
        if (!layouts.empty()) statement.add_layouts(layouts);
    }
}

}  // namespace gsplay::glsl::edit
