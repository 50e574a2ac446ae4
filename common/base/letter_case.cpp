#include "common/base/letter_case.hpp"

namespace gsplay {

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower)
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    return lower;
}

std::string lower_case_extension(const std::filesystem::path& file) {
    return lower_case(file.extension().string());
}

}  // namespace gsplay
