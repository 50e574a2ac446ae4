#include "common/image/animation.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>

#include "common/image/pixels.hpp"
#include "common/image/png.hpp"

namespace gsplay {
namespace {

using Disposal = Animation::Disposal;

/// Lays one RGBA pixel over another.
template <typename Channel>
void blend_pixel(const std::uint8_t* from, std::uint8_t* to) {
    constexpr double opaque = std::numeric_limits<Channel>::max();
    auto top = load_channel<std::array<Channel, 4>>(from);
    const auto under = load_channel<std::array<Channel, 4>>(to);
    if (top[3] == 0) return;
    const double through = under[3] * (1 - top[3] / opaque);
    for (int channel = 0; channel < 3 && through > 0; ++channel)
        top[channel] =
            std::lround((1.0 * top[channel] * top[3] + under[channel] * through) / (top[3] + through));
    top[3] = std::lround(top[3] + through);
    store_channel(top, to);
}

void check_patch(glm::uvec2 corner, glm::uvec2 size, glm::uvec2 whole, const Location& where) {
    if (size.x > whole.x || size.y > whole.y || corner.x > whole.x - size.x || corner.y > whole.y - size.y)
        refuse_damaged_picture("a frame reaches outside it", where);
}

int read_gif_bytes(GifFileType* gif, GifByteType* to, int size) {
    std::string_view& rest = *static_cast<std::string_view*>(gif->UserData);
    const std::size_t count = rest.copy(reinterpret_cast<char*>(to), size);
    rest.remove_prefix(count);
    return static_cast<int>(count);
}

Image gif_pixels(const GifFileType& gif, const SavedImage& image, int transparent, const Location& where) {
    const ColorMapObject* const palette =
        image.ImageDesc.ColorMap != nullptr ? image.ImageDesc.ColorMap : gif.SColorMap;
    Image pixels(ImageLayout{image.ImageDesc.Width, image.ImageDesc.Height});
    for (std::size_t at = 0; at < pixels.bytes.size(); at += 4) {
        const int index = image.RasterBits[at / 4];
        if (index == transparent) continue;
        if (palette == nullptr || index >= palette->ColorCount)
            refuse_damaged_picture("its palette lacks a colour", where);
        std::memcpy(&pixels.bytes[at], &palette->Colors[index], 3);
        pixels.bytes[at + 3] = 255;
    }
    return pixels;
}

Animation decode_gif(std::string_view rest, const Location& where) {
    int error = 0;
    const std::shared_ptr<GifFileType> gif(DGifOpen(&rest, read_gif_bytes, &error),
                                           [](GifFileType* open) { DGifCloseFile(open, nullptr); });
    if (!gif || DGifSlurp(gif.get()) != GIF_OK) {
        if (rest.empty()) refuse_cut_picture(where);
        const char* const reason = GifErrorString(gif ? gif->Error : error);
        refuse_damaged_picture(reason != nullptr ? reason : "a frame has no size", where);
    }
    check_picture_size(gif->SWidth, gif->SHeight, where);
    std::vector<Animation::Patch> patches;
    for (int frame = 0; frame < gif->ImageCount; ++frame) {
        const GifImageDesc& box = gif->SavedImages[frame].ImageDesc;
        check_patch({box.Left, box.Top}, {box.Width, box.Height}, {gif->SWidth, gif->SHeight}, where);
        GraphicsControlBlock control{};
        DGifSavedExtensionToGCB(gif.get(), frame, &control);
        patches.push_back(
            {[=] { return gif_pixels(*gif, gif->SavedImages[frame], control.TransparentColor, where); },
             control.DelayTime / 100.0,
             {box.Left, box.Top},
             true,
             control.DisposalMode == DISPOSE_BACKGROUND ? Disposal::cleared
             : control.DisposalMode == DISPOSE_PREVIOUS ? Disposal::undone
                                                        : Disposal::stays});
    }
    if (patches.empty()) refuse_damaged_picture("it has no frame", where);
    return {{gif->SWidth, gif->SHeight}, std::move(patches)};
}

/// Each frame becomes a PNG file of its own. A picture for viewers that cannot animate counts as a frame too.
Animation decode_apng(const std::vector<PngChunk>& chunks, const Location& where) {
    const std::string_view header = chunks.front().data;
    if (chunks.front().name != "IHDR" || header.size() < 8) refuse_damaged_picture("it has no header", where);
    const auto pair_at = [](std::string_view data, int at) {
        return glm::uvec2(big_endian(data.substr(at, 4)), big_endian(data.substr(at + 4, 4)));
    };
    const glm::uvec2 whole = pair_at(header, 0);
    check_picture_size(whole.x, whole.y, where);

    std::vector<Animation::Patch> patches;
    const auto palette = std::make_shared<std::string>();
    std::shared_ptr<std::string> pixels;
    const auto begin_frame = [&](std::string_view size, Animation::Patch patch) {
        pixels = std::make_shared<std::string>();
        patch.pixels = [=, start = std::string(png_signature) +
                                   png_chunk("IHDR", std::string(size).append(header.substr(8)))] {
            return decode_png(start + *palette + *pixels + png_chunk("IEND", ""), where);
        };
        patches.push_back(std::move(patch));
    };
    for (const auto& [name, data] : chunks) {
        if (name == "PLTE" || name == "tRNS") *palette += png_chunk(name, data);
        if (name == "fcTL") {
            if (data.size() != 26 || big_endian(data.substr(24, 1)) > 2)
                refuse_damaged_picture("a frame's header is wrong", where);
            check_patch(pair_at(data, 12), pair_at(data, 4), whole, where);
            const double per_second = big_endian(data.substr(22, 2));
            begin_frame(data.substr(4, 8),
                        {{},
                         big_endian(data.substr(20, 2)) / (per_second > 0 ? per_second : 100),
                         pair_at(data, 12),
                         data[25] != 0,
                         static_cast<Disposal>(data[24])});
        }
        if (name != "IDAT" && (name != "fdAT" || data.size() < 4)) continue;
        if (!pixels) begin_frame(header.substr(0, 8), {.pixels = {}, .disposal = Disposal::cleared});
        *pixels += png_chunk("IDAT", data.substr(name == "fdAT" ? 4 : 0));
    }
    if (patches.empty()) refuse_damaged_picture("it has no frame", where);
    return {whole, std::move(patches)};
}

}  // namespace

Image Animation::next() {
    const Patch& patch = patches_.at(shown_++);
    Image pixels = patch.pixels();
    if (pixels.channels != 4) pixels = converted(pixels.view(), 4, pixels.type);
    if (canvas_.bytes.empty()) canvas_ = Image(ImageLayout{size_.x, size_.y, 4, pixels.type});

    Image frame = canvas_;
    const std::size_t size = frame.pixel_bytes();
    const auto blend =
        pixels.type == ChannelType::u8 ? blend_pixel<std::uint8_t> : blend_pixel<std::uint16_t>;
    for (int y = 0; y < pixels.height; ++y) {
        std::uint8_t* const shown = frame.row(patch.corner.y + y) + patch.corner.x * size;
        std::uint8_t* const left = canvas_.row(patch.corner.y + y) + patch.corner.x * size;
        if (!patch.blends) std::copy_n(pixels.row(y), pixels.row_bytes(), shown);
        for (int x = 0; patch.blends && x < pixels.width; ++x)
            blend(pixels.row(y) + x * size, shown + x * size);
        if (patch.disposal == Disposal::stays) std::copy_n(shown, pixels.row_bytes(), left);
        if (patch.disposal == Disposal::cleared) std::fill_n(left, pixels.row_bytes(), 0);
    }
    return frame;
}

std::optional<Animation> decode_animation(std::string_view bytes, const Location& where) {
    if (bytes.starts_with("GIF8")) return decode_gif(bytes, where);
    const std::vector<PngChunk> chunks = png_chunks(bytes, where);
    if (std::ranges::count(chunks, "acTL", &PngChunk::name) > 0) return decode_apng(chunks, where);
    return std::nullopt;
}

}  // namespace gsplay
