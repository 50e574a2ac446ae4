#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gsplay::test {

std::filesystem::path source_folder();
/// The one that was built with the tests, unless GSPLAY_TEST_PROGRAM names another.
std::filesystem::path gsplay_program();

/// A new folder that goes, with all in it, when the test ends.
class Scratch {
public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
    /// Makes the folders on the way, and returns the file's path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

/// The bytes of a file, or none where it is missing.
std::string contents(const std::filesystem::path& file);

}  // namespace gsplay::test
