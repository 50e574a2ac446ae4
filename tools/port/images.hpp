#pragma once

#include "tools/json.hpp"
#include "vk/images.hpp"

/// Images, samplers and copies as pipeline.json has them. Keys stand in the order of their structure's
/// members.
namespace gsplay::port {

Json format_json(Format format, const vulkan::Features& features);
Json image_json(const TextureShape& shape, int levels, int samples, const vulkan::Features& features);
Json regions_json(const std::vector<vk::BufferImageCopy>& regions);
/// The "sampler", and a "view" unless that would have only defaults.
Json sampling_json(const Sampling& sampling, const TextureShape& shape, int levels,
                   const vulkan::Features& features);
/// The "region", with a blit's "filter" or a copy's "flip".
Json copied_part_json(const CopiedPart& part, const vulkan::StoredImage& from, const vulkan::StoredImage& to);

}  // namespace gsplay::port
