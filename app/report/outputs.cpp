#include "app/report/outputs.hpp"

#include <algorithm>
#include <cctype>

namespace gsplay {

void require_png_name(const std::filesystem::path& file) {
    const auto same_letter = [](unsigned char typed, char wanted) { return std::tolower(typed) == wanted; };
    if (std::ranges::equal(file.extension().string(), std::string_view(".png"), same_letter)) return;
    std::error_code error;
    if (std::filesystem::is_other(file, error) || file == "/dev/stdout") return;
    refuse("bad-usage", {file}, "the picture is written as PNG, so its name must end in .png");
}

void refuse_to_overwrite(const std::filesystem::path& file, const FileSet& inputs) {
    std::error_code error;
    for (const std::filesystem::path& input : inputs)
        if (std::filesystem::equivalent(file, input, error))
            refuse("would-overwrite", {file}, "this file is an input, and would be overwritten",
                   "Write somewhere else.");
}

}  // namespace gsplay
