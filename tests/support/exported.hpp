#pragma once

#include "tests/support/process.hpp"

namespace gsplay::test {

/// Builds what `export --cpp` writes, scene after scene in one folder, so that the shared sources compile
/// once.
class ExportedProgram {
public:
    /// `arguments` follow `export`. Throws where a step fails or warns.
    void build(const std::vector<std::string>& arguments) const;

    /// One of the exported files.
    [[nodiscard]] std::filesystem::path file(const std::filesystem::path& name) const {
        return project_ / name;
    }
    [[nodiscard]] std::string program() const { return folder_ / "build" / "port"; }

    /// On lavapipe with no display, and with the validation layers, which print to the standard output.
    [[nodiscard]] static Launch validated();

private:
    Scratch folder_;
    std::filesystem::path project_ = folder_ / "a port";
};

}  // namespace gsplay::test
