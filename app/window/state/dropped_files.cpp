#include "app/window/state/dropped_files.hpp"

#include "common/assets/mesh/model.hpp"
#include "common/assets/texture/texture_source.hpp"
#include "common/base/letter_case.hpp"

namespace gsplay::window {

SortedDrop sort_dropped(const std::vector<std::filesystem::path>& files) {
    SortedDrop sorted;
    for (const std::filesystem::path& file : files) {
        const std::string extension = lower_case_extension(file);
        if (is_model_file(file))
            sorted.model = file;
        else if (is_picture_file(file))
            sorted.image = file;
        else if (extension != ".mtl" && extension != ".bin")
            sorted.scene_files.push_back(file.string());
    }
    return sorted;
}

std::optional<std::string> picture_sampler(const Plan& plan) {
    for (const Draw& draw : plan.draws)
        for (const TextureBinding& binding : draw.bindings.textures) {
            const auto* texture = std::get_if<std::shared_ptr<const Texture>>(&binding.source);
            if (texture && (*texture)->shape.kind == TextureKind::d2) return binding.name;
        }
    return std::nullopt;
}

}  // namespace gsplay::window
