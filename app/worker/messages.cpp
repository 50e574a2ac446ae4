#include "app/worker/messages.hpp"

#include <cereal/archives/binary.hpp>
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
void serialize(Archive& archive, glm::ivec2& vector) {
    archive(vector.x, vector.y);
}

template <typename Archive>
void serialize(Archive& archive, gsplay::Conventions& conventions) {
    archive(binary_data(&conventions, sizeof conventions));
}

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
GSPLAY_MEMBERS(gsplay::Devices, gl, vk, same)
GSPLAY_MEMBERS(gsplay::SceneResult, name, title, verdict, reason, diagnostics, notes, targets, drawn, culled,
               golden, pictures, sources, devices, seconds)
GSPLAY_MEMBERS(gsplay::BatchReply, result, spent)
GSPLAY_MEMBERS(gsplay::DeviceOptions, name, software, validate, frames_in_flight, for_timing)
GSPLAY_MEMBERS(gsplay::SceneRef, kind, name, files, shipped)
GSPLAY_MEMBERS(gsplay::SceneOptions, size, sets, defines, include_folders, mesh, textures,
               without_geometry_stage)
GSPLAY_MEMBERS(gsplay::TrialRequest, device, api, ref, options, conventions)
GSPLAY_MEMBERS(gsplay::TrialReply, files, done)

}  // namespace cereal

#undef GSPLAY_MEMBERS

namespace gsplay {

template <typename Message>
std::string pack(const Message& message) {
    std::ostringstream stream;
    cereal::BinaryOutputArchive archive(stream);
    archive(message);
    return std::move(stream).str();
}

template <typename Message>
Message unpack(const std::string& bytes) {
    std::istringstream stream(bytes);
    cereal::BinaryInputArchive archive(stream);
    Message message;
    archive(message);
    return message;
}

template std::string pack(const BatchReply&);
template std::string pack(const TrialRequest&);
template std::string pack(const TrialReply&);
template BatchReply unpack(const std::string&);
template TrialRequest unpack(const std::string&);
template TrialReply unpack(const std::string&);

}  // namespace gsplay
