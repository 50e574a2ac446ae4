#include "tests/support/exported.hpp"

#include <sstream>
#include <stdexcept>

namespace gsplay::test {
namespace {

void expect_success(const Finished& finished) {
    if (finished.exit_code == 0 && (finished.out + finished.err).find("arning") == std::string::npos) return;
    std::ostringstream text;
    text << finished;
    throw std::runtime_error(text.str());
}

}  // namespace

void ExportedProgram::build(const std::vector<std::string>& arguments) const {
    const Scratch fresh;
    std::vector<std::string> words{"export", "--cpp", "--software", "-o", fresh.path()};
    words.insert(words.end(), arguments.begin(), arguments.end());
    expect_success(run_gsplay(words));
    for (const auto& entry : std::filesystem::recursive_directory_iterator(fresh.path())) {
        const std::filesystem::path kept = project_ / entry.path().lexically_relative(fresh.path());
        if (entry.is_regular_file() && (!exists(kept) || contents(kept) != contents(entry)))
            folder_.write(kept, contents(entry));
    }
    expect_success(run_program({"cmake", "-S", project_, "-B", folder_ / "build", "-G", "Ninja",
                                "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wno-missing-field-initializers"}));
    expect_success(run_program({"cmake", "--build", folder_ / "build"}));
}

Launch ExportedProgram::validated() {
    return {.environment = {{"DISPLAY", std::nullopt},
                            {"WAYLAND_DISPLAY", std::nullopt},
                            {"VK_LOADER_DRIVERS_SELECT", "*lvp*"},
                            {"VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"},
                            {"VK_LAYER_ENABLES",
                             "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
                             "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT"}}};
}

}  // namespace gsplay::test
