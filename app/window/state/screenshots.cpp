#include "app/window/state/screenshots.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/base/staged_files.hpp"
#include "common/image/png.hpp"

namespace gsplay::window {

std::string write_screenshots(LivePictures& pictures, const std::filesystem::path& folder,
                              const std::string& stem) {
    int number = 1;
    const auto file_of = [&](Api api) {
        return folder / fmt::format("{}-{:03}-{}.png", stem, number, api == Api::gl ? "gl" : "vk");
    };
    std::error_code unreadable;
    while (std::filesystem::exists(file_of(Api::gl), unreadable) ||
           std::filesystem::exists(file_of(Api::vk), unreadable))
        ++number;

    StagedFiles staged;
    std::vector<std::string> saved;
    for (const Api api : {Api::gl, Api::vk}) {
        const ImageView* view = pictures.view(api);
        if (view == nullptr) continue;
        staged.add(file_of(api), encode_png(*view));
        saved.push_back(file_of(api).string());
    }
    staged.commit();
    return fmt::format("{}", fmt::join(saved, " and "));
}

}  // namespace gsplay::window
