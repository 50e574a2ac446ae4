#pragma once

#include <span>

#include "common/plan/plan.hpp"
#include "common/scene/copy.hpp"
#include "tools/json.hpp"
#include "tools/port/source_text.hpp"
#include "vk/features.hpp"

namespace gsplay::port {

std::string bytes_of(std::span<const std::uint32_t> words);

/// The "buffers" and "images" of pipeline.json, with their contents in files under data/. Each function adds
/// one unless it is there already, and returns its name. A `wish` says what to call it.
class Resources {
public:
    Resources(const Plan& plan, const vulkan::Features& features, FolderContents& files)
        : plan_(plan), features_(features), files_(files) {}

    std::string buffer(const Words& words, std::string_view wish);
    /// One that may be written while a frame is drawn, and so is shared with none that is only equal.
    std::string written_buffer(const Words& words, std::string_view wish);
    std::string captured(std::size_t buffer);
    /// Among the buffers if it is a buffer texture.
    std::string texture(const std::shared_ptr<const Texture>& texels, std::string_view wish);
    std::string target(std::size_t target);
    /// Data that is neither. Returns its path.
    std::string file(std::string bytes, std::string_view wish);

    Json buffers = Json::object();
    Json images = Json::object();

private:
    /// Puts the texels into a file.
    Json filled_image_json(const Texture& texels, std::string_view wish);

    const Plan& plan_;
    const vulkan::Features& features_;
    FolderContents& files_;
    Identifiers buffer_names_;
    Identifiers file_names_;
    std::map<std::string, std::string> files_by_bytes_;
    std::map<std::string, std::string> buffers_by_file_;
    std::map<std::shared_ptr<const void>, std::string> shared_;
    std::map<const void*, std::string> planned_;  ///< The plan's targets and feedback buffers.
};

}  // namespace gsplay::port
