#include "tests/support/drawing.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>

#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

std::unique_ptr<Session> shared_session;

/// Closes the drivers before the process starts to exit.
struct CloseSession : testing::Environment {
    void TearDown() override { shared_session.reset(); }
};
[[maybe_unused]] const testing::Environment* const closer =
    testing::AddGlobalTestEnvironment(new CloseSession);

SceneRef scene_file(const std::filesystem::path& file) {
    return {SceneRef::Kind::scene_file, file.string(), {file}};
}

std::filesystem::path write_all(const Scratch& folder, const Files& files) {
    for (const auto& [name, text] : files) folder.write(name, text);
    return folder / "scene.toml";
}

}  // namespace

Session& session() {
    if (!shared_session) {
        const bool gpu = std::getenv("GSPLAY_TEST_GPU") != nullptr;
        shared_session =
            std::make_unique<Session>(SessionOptions{.device = {.software = !gpu, .validate = true}});
    }
    (void)shared_session->require(Api::gl);
    (void)shared_session->require(Api::vk);
    return *shared_session;
}

Rgb pixel(const Image& image, int x, int y) {
    const std::size_t first = y * image.row_bytes() + x * image.pixel_bytes();
    return {image.bytes.at(first), image.bytes.at(first + 1), image.bytes.at(first + 2)};
}

Rgb Pictures::at(int x, int y) const {
    return pixel(gl, x, y);
}

int Pictures::count(Rgb color) const {
    int found = 0;
    const std::uint8_t* const end = gl.bytes.data() + gl.bytes.size();
    for (const std::uint8_t* at = gl.bytes.data(); at != end; at += 4)
        found += at[0] == color[0] && at[1] == color[1] && at[2] == color[2] ? 1 : 0;
    return found;
}

int Pictures::differing() const {
    int found = 0;
    for (std::size_t at = 0; at < gl.bytes.size(); at += 4)
        found += std::memcmp(&gl.bytes[at], &vk.bytes.at(at), 4) != 0 ? 1 : 0;
    return found;
}

Pictures draw_file(const std::filesystem::path& scene, const Drawing& how) {
    Pictures pictures{session().load(scene_file(scene), how.options, how.conventions), {}, {}};
    Loaded& loaded = pictures.loaded;
    if (!loaded.diagnostics.failed()) {
        session().draw_frame(how.input);
        pictures.gl = session().read(Api::gl, loaded.plan->screen);
        pictures.vk = session().read(Api::vk, loaded.plan->screen);
    }
    session().collect_validation(loaded.diagnostics);
    if (loaded.diagnostics.failed()) throw std::runtime_error(to_text(loaded.diagnostics));
    return pictures;
}

Pictures draw(const Files& files, const Drawing& how) {
    const Scratch folder;
    return draw_file(write_all(folder, files), how);
}

Diagnostics diagnose(const Files& files, const SceneOptions& options) {
    const Scratch folder;
    return session().load(scene_file(write_all(folder, files)), options).diagnostics;
}

}  // namespace gsplay::test
