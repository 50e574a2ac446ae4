#include "tools/capture/image_uses.hpp"

#include <glad/gl.h>

#include <map>
#include <span>

namespace gsplay::capture {
namespace {

GLbitfield planes_of(Format format) {
    if (!is_depth(format)) return GL_COLOR_BUFFER_BIT;
    return GL_DEPTH_BUFFER_BIT | (has_stencil(format) ? GL_STENCIL_BUFFER_BIT : 0);
}

constexpr GLbitfield every_plane = ~0U;

/// Follows which parts of each image the frame has replaced so far.
class UseFinder {
public:
    explicit UseFinder(const RecordedFrame& frame)
        : uses(frame.images.size()), frame_(frame), touched_(uses.size()) {
        for (std::size_t image = 0; image < uses.size(); ++image)
            uses[image].is_target = frame.images[image].role != RecordedImage::Role::texture ||
                                    frame.images[image].kind == GL_TEXTURE_2D_MULTISAMPLE;
        note_first({frame.window}, true);
        note_first({frame.window_depth}, true);
        for (; step_ < frame.steps.size(); ++step_)
            std::visit([this](const auto& action) { follow(action); }, frame.steps[step_].action);
        read({frame.window}, every_plane);
    }

    std::vector<ImageUse> uses;

private:
    [[nodiscard]] Extent size_of(const Attachment& place) const {
        return frame_.images[place.image].size_of(place.level);
    }

    /// The planes that were replaced, for each of the place's layers.
    std::span<GLbitfield> replaced_in(const Attachment& place) {
        std::vector<GLbitfield>& layers = replaced_[{place.image, place.level}];
        const bool rows_are_layers = frame_.images[place.image].kind == GL_TEXTURE_1D_ARRAY;
        layers.resize(rows_are_layers ? size_of(place).height : size_of(place).depth);
        return place.layer == none || place.layer >= std::ssize(layers)
                   ? std::span(layers)
                   : std::span(layers).subspan(place.layer, 1);
    }

    void read(const Attachment& place, GLbitfield planes) {
        if (!place) return;
        planes &= planes_of(frame_.images[place.image].format);
        touched_[place.image] |= planes;
        if (std::ranges::any_of(replaced_in(place),
                                [&](GLbitfield replaced) { return (planes & ~replaced) != 0; }))
            uses[place.image].levels_read_first.insert(place.level);
    }

    void write(const Attachment& place, GLbitfield planes, bool replaces_all) {
        if (!place) return;
        uses[place.image].is_target = true;
        if (!replaces_all) return read(place, planes);
        touched_[place.image] |= planes;
        for (GLbitfield& replaced : replaced_in(place)) replaced |= planes;
    }

    void note_first(const Attachment& place, bool is_drawn) {
        if (place && seen_.insert(place.image).second) uses[place.image].is_drawn_first = is_drawn;
    }

    void follow(const Unheld&) {}

    void follow(const RecordedDraw& draw) {
        for (std::size_t at = 0; at < draw.samplers.size(); ++at) {
            const RecordedSampler& sampler = draw.samplers[at];
            if (sampler.image == none) continue;
            note_first({sampler.image}, false);
            if (uses[sampler.image].sampler_name.empty())
                uses[sampler.image].sampler_name = frame_.programs[draw.program].samplers[at];
            for (int level = sampler.base_level; level <= sampler.max_level; ++level)
                read({sampler.image, level}, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        }
        for (const Attachment& color : draw.target.colors) write(color, GL_COLOR_BUFFER_BIT, false);
        for (const Attachment& color : draw.target.colors) note_first(color, !draw.state.discard);
        note_first(draw.target.depth ? draw.target.depth : draw.target.stencil, !draw.state.discard);
        write(draw.target.depth, GL_DEPTH_BUFFER_BIT, false);
        write(draw.target.stencil, GL_STENCIL_BUFFER_BIT, false);
    }

    void follow(const RecordedClear& clear) {
        const RecordedImage& image = frame_.images[clear.target.image];
        const GLbitfield plane = clear.depth     ? GL_DEPTH_BUFFER_BIT
                                 : clear.stencil ? GL_STENCIL_BUFFER_BIT
                                                 : GL_COLOR_BUFFER_BIT;
        const bool replaces_all =
            spares_nothing(clear.scissor, size_of(clear.target)) && clear.stencil_mask == 0xff &&
            clear.color_mask.starts_with(std::string_view("rgba", info(image.format).channels()));
        if (replaces_all && (touched_[clear.target.image] & plane) == 0 && image.levels.size() == 1 &&
            clear.target.layer == none && clear.stencil.value_or(0) == 0 &&
            (clear.srgb_write || !is_srgb(image.format)))
            uses[clear.target.image].first_clears.push_back(step_);
        write(clear.target, plane, replaces_all);
    }

    void follow(const RecordedBlit& blit) {
        const auto one_layer = [](Attachment place) {
            return Attachment{place.image, place.level, std::max(place.layer, 0)};
        };
        uses[blit.from.image].is_target = true;
        note_first(blit.from, false);
        note_first(blit.to, true);
        read(one_layer(blit.from), blit.planes);
        const Box& from = blit.from_box;
        const bool is_inside = std::min(from.x, from.x + from.width) >= 0 &&
                               std::min(from.y, from.y + from.height) >= 0 &&
                               std::max(from.x, from.x + from.width) <= size_of(blit.from).width &&
                               std::max(from.y, from.y + from.height) <= size_of(blit.from).height;
        write(one_layer(blit.to), blit.planes,
              is_inside && is_all_of(blit.to_box, size_of(blit.to)) &&
                  spares_nothing(blit.scissor, size_of(blit.to)));
    }

    void follow(const RecordedUpload& upload) {
        note_first(upload.target, true);
        write({upload.target.image, upload.target.level}, every_plane, upload.size == size_of(upload.target));
    }

    void follow(const RecordedMipmaps& mipmaps) {
        read({mipmaps.image, mipmaps.base_level}, every_plane);
        for (int level = mipmaps.base_level + 1; level <= mipmaps.max_level; ++level)
            write({mipmaps.image, level}, every_plane, true);
    }

    const RecordedFrame& frame_;
    std::size_t step_ = 0;
    std::vector<GLbitfield> touched_;
    std::set<Index> seen_;
    std::map<std::pair<Index, int>, std::vector<GLbitfield>> replaced_;
};

}  // namespace

std::vector<ImageUse> image_uses(const RecordedFrame& frame) {
    std::vector<ImageUse> uses = UseFinder(frame).uses;
    // A target's initial contents are put in after its `clear`.
    for (ImageUse& use : uses)
        if (!use.levels_read_first.empty() || !use.is_drawn_first) use.first_clears.clear();
    return uses;
}

bool is_all_of(const Box& box, Extent size) {
    return std::min(box.x, box.x + box.width) == 0 && std::abs(box.width) == size.width &&
           std::min(box.y, box.y + box.height) == 0 && std::abs(box.height) == size.height;
}

bool spares_nothing(const std::optional<Box>& scissor, Extent size) {
    return !scissor ||
           (scissor->x <= 0 && scissor->y <= 0 && std::int64_t{scissor->x} + scissor->width >= size.width &&
            std::int64_t{scissor->y} + scissor->height >= size.height);
}

}  // namespace gsplay::capture
