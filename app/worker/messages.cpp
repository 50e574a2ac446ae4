
#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

// Each struct is taken apart by a structured binding, so that a member added to it stops the build here.
#define GSPLAY_MEMBERS(Type, ...)                                                            \
    template <typename Archive>                                                              \
    void serialize(Archive& archive, Type& value) { /* NOLINT(bugprone-macro-parentheses) */ \
        auto& [__VA_ARGS__] = value;                                                         \
        archive(__VA_ARGS__);                                                                \
    }
#define GSPLAY_BYTES(Type)                                                                   \
    template <typename Archive>                                                              \
    void serialize(Archive& archive, Type& value) { /* NOLINT(bugprone-macro-parentheses) */ \
        static_assert(std::is_trivially_copyable_v<Type>);                                   \
        archive(binary_data(&value, sizeof value));                                          \
    }

#include "app/worker/worker.hpp"

namespace cereal {

void save(BinaryOutputArchive& archive, const std::filesystem::path& path) {
    archive(path.native());
}

void load(BinaryInputArchive& archive, std::filesystem::path& path) {
    std::filesystem::path::string_type text;
    archive(text);
    path = text;
}

template <typename Archive>
void serialize(Archive& archive, gsplay::Image& image) {
    archive(binary_data(static_cast<gsplay::ImageLayout*>(&image), sizeof(gsplay::ImageLayout)), image.bytes);
}

GSPLAY_BYTES(glm::ivec2)
GSPLAY_BYTES(glm::vec2)
GSPLAY_BYTES(gsplay::Camera)
GSPLAY_BYTES(gsplay::Conventions)
GSPLAY_BYTES(gsplay::TraceOptions)
GSPLAY_BYTES(gsplay::bench::HouseScene)
GSPLAY_MEMBERS(gsplay::Location, file, line, text)
GSPLAY_MEMBERS(gsplay::Diagnostic, id, where, cause, remedy, severity, reporter)

void save(BinaryOutputArchive& archive, const gsplay::Diagnostics& diagnostics) {
    archive(diagnostics.all());
}

void load(BinaryInputArchive& archive, gsplay::Diagnostics& diagnostics) {
    std::vector<gsplay::Diagnostic> list;
    archive(list);
    for (gsplay::Diagnostic& diagnostic : list) diagnostics.add(std::move(diagnostic));
}

GSPLAY_MEMBERS(gsplay::Difference, differing, beyond_tolerance, max_delta, worst)
GSPLAY_MEMBERS(gsplay::TargetResult, name, difference)
GSPLAY_MEMBERS(gsplay::PictureFile, file, bytes, target, role)
GSPLAY_MEMBERS(gsplay::ValueSource, draw, kind, type, name, source)
GSPLAY_MEMBERS(gsplay::Devices, gl, vk, same, via)
GSPLAY_MEMBERS(gsplay::SceneResult, name, title, verdict, reason, diagnostics, notes, targets, drawn, culled,
               golden, pictures, sources, devices, seconds, lesson)
GSPLAY_MEMBERS(gsplay::inspection::Fault, warning, draw, in_port, stage, harmed_stage, vertex, instance,
               primitive, invocation, pixel)
GSPLAY_MEMBERS(gsplay::Reply, state, grace, result, text, files, picture, inputs, stands_in, faults)

GSPLAY_MEMBERS(gsplay::DeviceOptions, name, software, validate, frames_in_flight, for_timing)
GSPLAY_MEMBERS(gsplay::SceneRef, kind, name, files, shipped)
GSPLAY_MEMBERS(gsplay::SceneOptions, size, sets, defines, include_folders, mesh, textures,
               without_geometry_stage, via)
GSPLAY_MEMBERS(gsplay::Options, arguments, scene, device, api, conventions, time, frame, out, json, strict,
               alpha, force, present, present_mode, vsync, exit_after, window_size, ui_scale, max_delta,
               max_pixels, jobs, timeout, junit, golden, update, no_skips, against, lessons, from, exercise,
               no_checks, solved, flip, exported_via, cpp, captured_frame, after, key, draw, primitive, limit,
               csv, trace, frames, duration, fps, study)
GSPLAY_MEMBERS(gsplay::PictureNames, out, golden)
GSPLAY_MEMBERS(gsplay::FrameInput, time, time_step, index, mouse, camera, uniforms)
GSPLAY_MEMBERS(gsplay::Job, task, options, scene, names, house_scene, frame)

}  // namespace cereal

#undef GSPLAY_MEMBERS
#undef GSPLAY_BYTES

namespace gsplay {

template <typename Message>
void send_message(const system::Channel& channel, const Message& message) {
    std::ostringstream stream;
    cereal::BinaryOutputArchive archive(stream);
    archive(message);
    const std::string bytes = std::move(stream).str();
    const std::size_t size = bytes.size();
    if (channel.write(&size, sizeof size)) channel.write(bytes.data(), size);
}

template <typename Message>
std::optional<Message> receive_message(const system::Channel& channel) {
    std::size_t size = 0;
    if (!channel.read(&size, sizeof size)) return std::nullopt;
    std::string bytes(size, '\0');
    if (!channel.read(bytes.data(), size)) return std::nullopt;
    std::istringstream stream(std::move(bytes));
    cereal::BinaryInputArchive archive(stream);
    Message message;
    archive(message);
    return message;
}

template void send_message(const system::Channel&, const Job&);
template void send_message(const system::Channel&, const Reply&);
template std::optional<Job> receive_message(const system::Channel&);
template std::optional<Reply> receive_message(const system::Channel&);

}  // namespace gsplay
