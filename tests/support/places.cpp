#include "tests/support/places.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace gsplay::test {

std::filesystem::path source_folder() {
    return GSPLAY_SOURCE_DIR;
}

std::filesystem::path gsplay_program() {
    return std::filesystem::path(GSPLAY_BINARY_DIR) / "gsplay";
}

Scratch::Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "gsplay-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path_ = name;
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
