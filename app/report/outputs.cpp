#include "app/report/outputs.hpp"

#include "common/base/letter_case.hpp"

namespace gsplay {

void require_png_name(const std::filesystem::path& file) {
    if (lower_case_extension(file) == ".png") return;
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

void refuse_to_overwrite(const std::filesystem::path& folder, const FolderContents& contents,
                         const FileSet& inputs) {
    for (const auto& entry : contents) refuse_to_overwrite(folder / entry.first, inputs);
}

}  // namespace gsplay
