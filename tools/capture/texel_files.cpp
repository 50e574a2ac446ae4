#include "tools/capture/texel_files.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include "common/image/png.hpp"

namespace gsplay::capture {
namespace {

/// A PNG file's two channels are grey and alpha, so red and green go with a blue of 0.
std::string picture_file(const FormatInfo& format, std::string_view texels, Extent size, bool top_first) {
    ImageLayout layout{size.width, size.height, format.channels(),
                       format.bits[0] == 8 ? ChannelType::u8 : ChannelType::u16};
    std::string widened;
    if (layout.channels == 2) {
        layout.channels = 3;
        widened.resize(texels.size() / 2 * 3);
        for (std::size_t at = 0; at < texels.size() / format.bytes; ++at)
            texels.copy(&widened[at * layout.pixel_bytes()], format.bytes, at * format.bytes);
        texels = widened;
    }
    return encode_png(top_first ? ImageView::top_first(layout, texels.data())
                                : ImageView::bottom_first(layout, texels.data()),
                      Alpha::keep);
}

}  // namespace

bool TexelFiles::are_pictures(const RecordedImage& image) {
    constexpr int most_layers = 16;
    const FormatInfo& format = info(image.format);
    return format.packing == Packing::plain && format.bits[0] <= 16 && image.size.depth <= most_layers &&
           (format.encoding == Encoding::unorm || format.encoding == Encoding::srgb ||
            format.encoding == Encoding::uint) &&
           image.kind != GL_TEXTURE_BUFFER && image.kind != GL_TEXTURE_CUBE_MAP_ARRAY_ARB;
}

Value TexelFiles::of(const RecordedImage& image, Index blob, Extent size, const std::string& label) {
    const auto [known, is_new] =
        written_.try_emplace({blob, image.format, image.kind, size.width, size.height, are_pictures(image)});
    Value& files = known->second;
    if (!is_new) return files;
    const std::string_view texels = frame_.blobs[blob];
    if (!are_pictures(image))
        return files = word(folder_.add("textures", label, "texture", ".bin", std::string(texels)));

    files = scene::list_value({});
    const std::size_t layer_bytes = texels.size() / size.depth;
    for (int layer = 0; layer < size.depth; ++layer)
        files.items.push_back(word(
            folder_.add("textures", size.depth > 1 ? fmt::format("{:.32} layer {}", label, layer) : label,
                        "texture", ".png",
                        picture_file(info(image.format), texels.substr(layer * layer_bytes, layer_bytes),
                                     size, image.kind == GL_TEXTURE_CUBE_MAP))));
    if (size.depth == 1) files = Value(files.items.front());
    return files;
}

Value size_value(Enum kind, Extent size) {
    std::vector<int> sides{size.width, size.height, size.depth};
    sides.resize(kind == GL_TEXTURE_1D || kind == GL_TEXTURE_BUFFER ? 1 : size.depth > 1 ? 3 : 2);
    return list_of(sides, whole);
}

}  // namespace gsplay::capture
