#include "tools/compare/golden.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <map>
#include <span>

#include "common/base/files.hpp"
#include "common/base/limits.hpp"
#include "common/image/pixels.hpp"
#include "common/image/png.hpp"
#include "common/image/reading.hpp"
#include "tools/compare/frames.hpp"

namespace gsplay {
namespace {

/// It holds a label, a zero byte, and deflated data. The screen's has no data, and marks the file as whole.
constexpr std::string_view golden_chunk = "gsPL";
constexpr std::string_view screen_label = "the screen";

std::string label_of(const Plan& plan, const ComparedImage& image) {
    const Target& target = plan.targets[image.target];
    return fmt::format("the target {} ({}, {}x{}x{})", image.name, name_of(target.shape.format),
                       target.shape.width, target.shape.height, target.shape.layers * target.samples);
}

std::string label_of(const FeedbackBuffer& buffer) {
    return fmt::format("the buffer {} ({} bytes a vertex)", buffer.name, buffer.stride * 4);
}

std::string golden_part(std::string_view label, std::span<const std::byte> bytes) {
    uLongf size = compressBound(bytes.size());
    std::string packed(size, 0);
    if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                  reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_SPEED) != Z_OK)
        throw std::bad_alloc();
    return png_chunk(golden_chunk, std::string(label) + '\0' + packed.substr(0, size));
}

}  // namespace

std::string encode_golden(const Plan& plan, const ComparedImages& images, const FrameOutput& frame) {
    std::string parts = golden_part(screen_label, {});
    for (std::size_t index = 1; index < images.size(); ++index)
        parts +=
            golden_part(label_of(plan, images[index]), std::as_bytes(std::span(frame.images[index].bytes)));
    for (std::size_t index = 0; index < plan.buffers.size(); ++index)
        parts += golden_part(label_of(plan.buffers[index]), std::as_bytes(std::span(frame.captures[index])));
    std::string file = encode_png(frame.images.front().view(), images.front().threshold.alpha);
    return file.insert(file.size() - png_chunk("IEND", "").size(), parts);
}

Golden read_golden(const std::filesystem::path& file, const Plan& plan, const ComparedImages& images,
                   const FrameOutput& drawn) {
    const std::string bytes = read_file(file, limits::image_file_bytes);
    Golden golden{drawn};
    const Image& screen = golden.frame.images.front() =
        converted(decode_picture(bytes, {file}).view(), 4, ChannelType::u8);
    if (const Image& own = drawn.images.front(); screen.width != own.width || screen.height != own.height)
        return {.misfit = fmt::format("the golden picture is {}x{}, and the scene's is {}x{}", screen.width,
                                      screen.height, own.width, own.height)};

    std::multimap<std::string_view, std::string_view> parts;
    for (const auto& [name, data] : png_chunks(bytes, {file}))
        if (const std::size_t end = data.find('\0'); name == golden_chunk)
            parts.emplace(data.substr(0, end), data.substr(end + 1));
    // A scene that only captures shows nothing, so a plain picture of it would match whatever it captured.
    if (parts.erase(screen_label) == 0 && !only_captures(plan)) {
        golden.screen_only = images.size() > 1 || !plan.buffers.empty();
        return golden;
    }
    // Fills `values`, and cuts them down to as many as were stored.
    const auto unpack = [&]<typename Value>(const std::string& label, std::vector<Value>& values, bool all) {
        const auto part = parts.lower_bound(label);
        if (part == parts.end() || part->first != label) {
            golden.misfit = "the golden picture lacks " + label;
            return;
        }
        uLongf size = values.size() * sizeof(Value);
        const int status =
            uncompress(reinterpret_cast<Bytef*>(values.data()), &size,
                       reinterpret_cast<const Bytef*>(part->second.data()), part->second.size());
        if (status != Z_OK || (all && size != values.size() * sizeof(Value)))
            golden.misfit = fmt::format("what the golden picture has for {} is damaged or too long", label);
        values.resize(size / sizeof(Value));
        parts.erase(part);
    };
    for (std::size_t index = 1; index < images.size(); ++index)
        unpack(label_of(plan, images[index]), golden.frame.images[index].bytes, true);
    for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
        golden.frame.captures[index].resize(plan.buffers[index].capacity * plan.buffers[index].stride);
        unpack(label_of(plan.buffers[index]), golden.frame.captures[index], false);
    }
    if (golden.misfit.empty() && !parts.empty())
        golden.misfit = fmt::format("the scene lacks {}, which the golden picture has", parts.begin()->first);
    return golden;
}

}  // namespace gsplay
