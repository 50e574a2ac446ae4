#include "common/base/letter_case.hpp"

namespace gsplay {

namespace fs = std::filesystem;

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower)
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    return lower;
}

std::string lower_case_extension(const std::filesystem::path& file) {
    return lower_case(file.extension().string());
}

fs::path in_any_case(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    const std::string wanted = lower_case(name.string());
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
         entry.increment(error))
        if (const fs::path own = entry->path().filename(); lower_case(own.string()) == wanted)
            return folder / own;
    return folder / name;
}

}  // namespace gsplay
