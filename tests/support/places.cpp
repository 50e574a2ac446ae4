#include "tests/support/places.hpp"

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

namespace gsplay::test {

std::filesystem::path source_folder() {
    return std::filesystem::absolute(GSPLAY_SOURCE_DIR);
}

std::filesystem::path gsplay_program() {
    const char* const other = std::getenv("GSPLAY_TEST_PROGRAM");
    return std::filesystem::absolute(other != nullptr ? other : GSPLAY_PROGRAM);
}

Scratch::Scratch() {
    std::random_device random;
    do path_ = std::filesystem::temp_directory_path() / ("gsplay-test-" + std::to_string(random()));
    while (!std::filesystem::create_directory(path_));
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(const std::filesystem::path& name, std::string_view bytes) const {
    std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

std::string contents(const std::filesystem::path& file) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    return bytes.str();
}

}  // namespace gsplay::test
