#include "tools/capture/scene.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <utility>

#include "common/base/text.hpp"
#include "common/image/png.hpp"
#include "tools/capture/programs.hpp"
#include "tools/capture/state.hpp"
#include "tools/capture/textures.hpp"
#include "tools/capture/uniforms.hpp"
#include "tools/capture/vertices.hpp"

namespace gsplay::capture {
namespace {

/// The calls that were left out, by cause.
class LeftOut {
public:
    void add(const RecordedStep& step, const std::string& what, bool is_draw) {
        auto cause = std::ranges::find(causes_, what, &Cause::what);
        if (cause == causes_.end()) cause = causes_.insert(cause, {what});
        if (is_draw && !std::exchange(cause->names_a_draw, true))
            cause->place = fmt::format("draw {} of the frame, {},", draws + 1, step.call);
        if (cause->place.empty())
            cause->place = draws == 0 ? fmt::format("{}, before the frame's first draw,", step.call)
                                      : fmt::format("{}, after draw {} of the frame,", step.call, draws);
        ++cause->calls;
        draws += is_draw ? 1 : 0;
    }

    [[nodiscard]] Diagnostics errors() const {
        Diagnostics all;
        for (const Cause& cause : causes_)
            all.error(
                "cannot-hold", {},
                one_line(fmt::format("{} uses {}, which a scene cannot hold{}", cause.place, cause.what,
                                     cause.calls > 1 ? fmt::format(" ({} calls in all)", cause.calls) : "")));
        return all;
    }

    std::size_t draws = 0;  ///< So far, held or not.

private:
    struct Cause {
        std::string what;
        std::string place{};  ///< The first draw that has it, or else the first call.
        bool names_a_draw = false;
        std::size_t calls = 0;
    };
    std::vector<Cause> causes_;
};

class SceneWriter {
public:
    explicit SceneWriter(const RecordedFrame& frame)
        : frame_(frame),
          texels_(frame, folder_),
          targets_(frame, texels_),
          vertices_(frame, folder_),
          uniforms_(frame, folder_) {}

    CapturedScene write() && {
        for (std::size_t index = 0; index < frame_.steps.size(); ++index) {
            step_ = &frame_.steps[index];
            try {
                if (!targets_.stands_for(index))
                    std::visit([this](const auto& action) { add(action); }, step_->action);
            } catch (const Unwritable& unwritable) {
                left_out_.add(*step_, unwritable.what(), std::holds_alternative<RecordedDraw>(step_->action));
            }
        }
        scene_.unheld = left_out_.errors();
        if (scene_.draws == 0 && scene_.unheld.failed()) return {.unheld = scene_.unheld};
        if (!targets_.window_is_picture()) show_window();
        write_top_level();
        const Extent size = frame_.images[frame_.window].size;
        folder_.contents[shown_file_name] =
            encode_png(ImageView::bottom_first({size.width, size.height}, frame_.blobs[frame_.shown].data()));
        scene_.files = std::move(folder_.contents);
        return std::move(scene_);
    }

private:
    void write_top_level() {
        Value& root = scene_.root;
        root.set("title", word(one_line(fmt::format("{}, frame {}", frame_.program_name, frame_.number))));
        root.set("description", word(one_line(fmt::format("Captured on {}.", frame_.device))));
        // OpenGL tells only of what is active, and the rest has no effect.
        root.set("supply", flag(false));
        targets_.write(root);
        for (const char* key : {"uniforms", "textures"})
            if (Value shared = take_shared(frame_, key, steps_); !shared.items.empty())
                root.set(key, std::move(shared));
        if (!buffers_.items.empty()) root.set("buffers", buffers_);
        if (steps_.empty()) return;
        Value& list = root.set("draw", scene::list_value({}));
        for (WrittenStep& step : steps_) list.items.push_back(std::move(step.entry));
    }

    [[nodiscard]] Value begin_entry() const {
        Value entry;
        if (!step_->group.empty()) entry.set("name", word(one_line(step_->group)));
        return entry;
    }

    void end_entry(Value entry, const RecordedDraw* draw = nullptr) {
        steps_.push_back({std::move(entry), draw});
        scene_.calls.push_back(step_->call);
    }

    void write_target(const Attachment& target, Value& entry) const {
        if (Value place = targets_.place(target); place.text != "screen")
            entry.set("target", std::move(place));
    }

    void write_scissor(const std::optional<Box>& scissor, const Attachment& target, Value& entry) const {
        if (scissor && !spares_nothing(scissor, size_of(target))) entry.set("scissor", box_value(*scissor));
    }

    [[nodiscard]] Extent size_of(const Attachment& place) const {
        return frame_.images[place.image].size_of(place.level);
    }
    [[nodiscard]] Format format_of(const Attachment& place) const {
        return frame_.images[place.image].format;
    }

    void write_targets(const Framebuffer& target, Value& entry) const {
        Value list = list_of(target.colors, [&](const Attachment& color) { return targets_.place(color); });
        const Attachment& depth = target.depth ? target.depth : target.stencil;
        const bool is_picture = list.items.size() == 1 && list.items.front().text == "screen";
        if (is_picture && (!depth || targets_.name_of(depth.image) == "screen.depth")) return;
        if (depth) list.items.push_back(targets_.place(depth));
        if (!list.items.empty()) entry.set("target", list.items.size() == 1 ? list.items.front() : list);
    }

    /// A scene's draw may not sample what it writes, which a program may do where the shader skips the
    /// sampler.
    std::string target_to_sample(const RecordedDraw& draw, const RecordedSampler& sampler) {
        if (sampler.image == none) return {};
        const auto is_sampled = [&](const Attachment& place) {
            return place.image == sampler.image && place.level >= sampler.base_level &&
                   place.level <= sampler.max_level && place.layer == none;
        };
        const bool writes = std::ranges::any_of(draw.target.colors, is_sampled) ||
                            is_sampled(draw.target.stencil) ||
                            (is_sampled(draw.target.depth) && draw.state.depth_write);
        if (!writes || draw.state.discard) return targets_.name_of(sampler.image);
        const std::string& twin = targets_.twin_of(sampler.image);
        for (int level = sampler.base_level; level <= sampler.max_level; ++level)
            for (int layer = 0, layers = size_of({sampler.image, level}).depth; layer < layers; ++layer) {
                Value entry = begin_entry();
                Value place =
                    entry.set("blit", targets_.place({sampler.image, level, layers > 1 ? layer : none}));
                (place.is(Value::Kind::text) ? place : place.items.front()).text = twin;
                entry.set("target", std::move(place));
                if (is_srgb(frame_.images[sampler.image].format)) entry.set("srgb_write", flag(false));
                end_entry(std::move(entry));
            }
        return twin;
    }

    /// Later draws read what OpenGL recorded, from files. This buffer is there to be compared.
    void write_feedback(const RecordedDraw& draw, Value& entry) {
        constexpr std::size_t most_vertices = 1 << 18;
        const std::string name = fmt::format("feedback{}", draw.program + 1);
        const Value* const earlier = buffers_.find(name);
        Value table;
        table.set("capacity", scene::number_value(
                                  std::max(static_cast<double>(std::min(draw.feedback_room, most_vertices)),
                                           earlier != nullptr ? earlier->items.front().number : 0)));
        table.set("outputs", list_of(frame_.programs[draw.program].captured, word));
        buffers_.set(name, std::move(table));
        entry.set("capture", word(name));
    }

    void add(const RecordedDraw& draw) {
        const RecordedProgram& program = frame_.programs[draw.program];
        Value entry = begin_entry();
        const auto [keys, is_new] = programs_.try_emplace(draw.program);
        if (is_new) keys->second = write_program(program, draw.program, folder_);
        entry.items.insert(entry.items.end(), keys->second.items.begin(), keys->second.items.end());
        if (!draw.state.discard) write_targets(draw.target, entry);
        write_state(frame_, draw, entry);
        vertices_.write(draw, entry);
        uniforms_.write(draw, entry);
        Value textures;
        for (std::size_t at = 0; at < draw.samplers.size(); ++at)
            textures.set(program.samplers[at],
                         texture_value(frame_, targets_, texels_, draw.samplers[at],
                                       target_to_sample(draw, draw.samplers[at]), draw.state.seamless));
        if (!textures.items.empty()) entry.set("textures", std::move(textures));
        if (draw.feedback_room > 0 && !program.captured.empty()) write_feedback(draw, entry);
        end_entry(std::move(entry), &draw);
        ++scene_.draws;
        ++left_out_.draws;
    }

    void add(const RecordedClear& clear) {
        Value entry = begin_entry();
        write_target(clear.target, entry);
        if (!clear.color.empty()) entry.set("clear", clear_value(clear.color, format_of(clear.target)));
        if (clear.depth) entry.set("clear_depth", real(*clear.depth));
        if (clear.stencil) entry.set("clear_stencil", whole(*clear.stencil));
        write_scissor(clear.scissor, clear.target, entry);
        if (clear.color_mask != "rgba") entry.set("color_mask", word(clear.color_mask));
        if (clear.stencil_mask != 0xff) entry.set("stencil", {}).set("write_mask", whole(clear.stencil_mask));
        if (is_srgb(format_of(clear.target)) && !clear.srgb_write) entry.set("srgb_write", flag(false));
        end_entry(std::move(entry));
    }

    void add(const RecordedBlit& blit) {
        Value entry = begin_entry();
        entry.set("blit", targets_.place(blit.from));
        write_target(blit.to, entry);
        const auto write_box = [&](const char* key, const Box& box, Extent size) {
            if (box != Box{0, 0, size.width, size.height}) entry.set(key, box_value(box));
        };
        write_box("from_box", blit.from_box, size_of(blit.from));
        write_box("to_box", blit.to_box, size_of(blit.to));
        const bool scales = std::abs(blit.from_box.width) != std::abs(blit.to_box.width) ||
                            std::abs(blit.from_box.height) != std::abs(blit.to_box.height);
        if (blit.linear && scales) entry.set("filter", word("linear"));
        if (has_stencil(format_of(blit.to)) &&
            (blit.planes == GL_DEPTH_BUFFER_BIT || blit.planes == GL_STENCIL_BUFFER_BIT))
            entry.set("planes", word(blit.planes == GL_DEPTH_BUFFER_BIT ? "depth" : "stencil"));
        write_scissor(blit.scissor, blit.to, entry);
        if ((is_srgb(format_of(blit.from)) || is_srgb(format_of(blit.to))) && !blit.srgb_write)
            entry.set("srgb_write", flag(false));
        end_entry(std::move(entry));
    }

    void add(const RecordedUpload& upload) {
        const RecordedImage& image = frame_.images[upload.target.image];
        Value texels;
        texels.set("source", texels_.of(image, upload.texels, upload.size,
                                        targets_.name_of(upload.target.image) + " upload"));
        if (!TexelFiles::are_pictures(image))
            texels.set("size", size_value(GL_TEXTURE_2D, {upload.size.width, upload.size.height}));
        Value entry = begin_entry();
        entry.set("upload", shortened(std::move(texels), "source"));
        write_target(
            {upload.target.image, upload.target.level, image.size.depth > 1 ? upload.target.layer : none},
            entry);
        if (upload.x != 0 || upload.y != 0) entry.set("at", list_of(std::array{upload.x, upload.y}, whole));
        end_entry(std::move(entry));
    }

    void add(const RecordedMipmaps& mipmaps) {
        Value entry = begin_entry();
        entry.set("generate_mipmaps", word(targets_.name_of(mipmaps.image)));
        if (mipmaps.base_level > 0) entry.set("base_level", whole(mipmaps.base_level));
        if (mipmaps.max_level + 1 < std::ssize(frame_.images[mipmaps.image].levels))
            entry.set("max_level", whole(mipmaps.max_level));
        end_entry(std::move(entry));
    }

    void add(const Unheld& unheld) { left_out_.add(*step_, unheld.what, unheld.is_draw); }

    void show_window() {
        Value entry;
        entry.set("blit", targets_.place({frame_.window}));
        steps_.push_back({std::move(entry)});
        scene_.calls.emplace_back("the swap");
    }

    const RecordedFrame& frame_;
    Folder folder_;
    TexelFiles texels_;
    Targets targets_;
    VertexFiles vertices_;
    UniformWriter uniforms_;
    std::map<Index, Value> programs_;
    Value buffers_;
    std::vector<WrittenStep> steps_;
    const RecordedStep* step_ = nullptr;
    LeftOut left_out_;
    CapturedScene scene_;
};

}  // namespace

CapturedScene write_scene(const RecordedFrame& frame) {
    if (frame.shown != none) return SceneWriter(frame).write();
    LeftOut left_out;
    for (const RecordedStep& step : frame.steps)
        if (const auto* const unheld = std::get_if<Unheld>(&step.action))
            left_out.add(step, unheld->what, unheld->is_draw);
        else
            left_out.draws += std::holds_alternative<RecordedDraw>(step.action) ? 1 : 0;
    return {.unheld = left_out.errors()};
}

}  // namespace gsplay::capture
