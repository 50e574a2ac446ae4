#include "tests/unit/scene/planned.hpp"

#include <algorithm>

#include "common/shader/source.hpp"
#include "glsl/compiler.hpp"

namespace gsplay::test {

const Plan* Planned::operator->() const {
    if (!plan) throw std::runtime_error("there is no plan:\n" + to_text(diagnostics));
    return &*plan;
}

const UniformSlot& Planned::slot(const std::string& name, std::size_t draw) const {
    const std::vector<UniformSlot>& slots = (*this)->draws.at(draw).vulkan_bindings().uniforms;
    return slots.at(std::ranges::find(slots, name, &UniformSlot::name) - slots.begin());
}

Numbers Planned::uniform(const std::string& name, const FrameInput& input, std::size_t draw) const {
    const UniformSlot& found = slot(name, draw);
    return from_words(found.type, &evaluate(*operator->(), input).words.at(found.offset));
}

const AttributeBinding& Planned::attribute(const std::string& name, std::size_t draw) const {
    const std::vector<AttributeBinding>& all = (*this)->draws.at(draw).vulkan_bindings().attributes;
    return all.at(std::ranges::find(all, name, &AttributeBinding::name) - all.begin());
}

const Pass& Planned::pass(std::size_t step) const {
    return std::get<Pass>((*this)->steps.at(step));
}

const Diagnostic& Planned::first() const {
    return diagnostics.all().at(0);
}

std::string Planned::ids() const {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics.all()) text += (text.empty() ? "" : " ") + diagnostic.id;
    return text;
}

Inspect real_inspect() {
    static glsl::Compiler compiler;
    return [](const ProgramSource& source, Diagnostics& diagnostics) {
        return compiler.inspect(source, diagnostics);
    };
}

void write_texts(const Scratch& folder, const Texts& texts) {
    for (const auto& [name, text] : texts) {
        const std::string version = name.starts_with("port/") ? "#version 450\n" : "#version 330 core\n";
        folder.write(name, stage_of(name) && !text.starts_with("#version") ? version + text : text);
    }
}

Planned plan_ref(const SceneRef& ref, const SceneOptions& options, Assets* assets) {
    Planned planned;
    Assets own_assets;
    const Inspect counting = [&](ProgramSource& source, Diagnostics& diagnostics) {
        ++planned.inspections;
        return real_inspect()(source, diagnostics);
    };
    if (const std::unique_ptr<Scene> scene = read_scene(ref, options, planned.files, planned.diagnostics))
        planned.plan = scene->plan(counting, assets != nullptr ? *assets : own_assets, planned.files,
                                   planned.diagnostics);
    return planned;
}

Planned plan_text(const std::string& scene, Texts texts, const SceneOptions& options) {
    texts.insert(
        {{"scene.toml", scene},
         {"a.vert", "in vec4 position; void main() { gl_Position = position; }"},
         {"camera.vert", "in vec4 position; uniform mat4 MVP; void main() { gl_Position = MVP * position; }"},
         {"a.frag", "out vec4 color; void main() { color = vec4(1); }"}});
    const Scratch folder;
    write_texts(folder, texts);
    return plan_ref({.files = {folder / "scene.toml"}}, options);
}

Planned plan_uniforms(const std::string& declarations, const std::string& head, const SceneOptions& options) {
    const std::string main = declarations.find("main") == std::string::npos
                                 ? "\nout vec4 color; void main() { color = vec4(1); }"
                                 : "";
    return plan_text(head + "\n" + triangle_draw, {{"a.frag", declarations + main}}, options);
}

Numbers numbers_in(const AttributeBinding& attribute) {
    return from_words({attribute.type.scalar, static_cast<int>(attribute.words->size())},
                      attribute.words->data());
}

}  // namespace gsplay::test
