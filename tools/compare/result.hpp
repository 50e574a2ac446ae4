#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/diagnostic.hpp"
#include "common/image/difference.hpp"

namespace gsplay {

/// The worst comes first.
enum class Verdict { error, wrong, different, blank, close, skipped, identical, passed };

std::string_view name_of(Verdict verdict);
/// `identical`, `close` or `different`.
Verdict verdict_of(const Difference& difference, std::size_t max_pixels);

struct TargetResult {
    std::string name{};  ///< Empty for the final picture.
    Difference difference{};
};

/// A PNG file that a worker made, and the process in charge writes.
struct PictureFile {
    std::filesystem::path file{};
    std::string bytes{};   ///< Dropped once written.
    std::string target{};  ///< Empty for the final picture.
    /// "gl", "vk", "diff"; "golden", "drawn", "changes"; "goal", "answer", "misses"; "stored" by `--update`.
    std::string role{};
};

/// Where an input, a uniform or a sampler gets its value.
struct ValueSource {
    std::string draw{};
    std::string kind{};
    std::string type{};
    std::string name{};
    std::string source{};
};

struct Devices {
    std::string gl{};  ///< Empty for an API that is not open.
    std::string vk{};
    bool same = true;
    std::optional<Via> via{};  ///< How Vulkan runs geometry shaders.
};

/// All that became of one scene.
struct SceneResult {
    std::string name{};
    std::string title{};
    Verdict verdict = Verdict::error;
    std::string reason{};  ///< In one line, where the counts do not say it all.
    Diagnostics diagnostics{};
    Diagnostics notes{};  ///< Worth knowing, and no fault even under `--strict`.
    /// The final picture and then the named targets. Empty where no pixels were compared.
    std::vector<TargetResult> targets{};
    std::optional<std::size_t> drawn{};
    std::size_t culled = 0;  ///< Draws that frustum culling left out.
    std::string golden{};    ///< "matches", "differs", "missing" or "updated".
    std::vector<PictureFile> pictures{};
    std::vector<ValueSource> sources{};
    Devices devices{};
    double seconds = 0;
    int lesson = 0;  ///< The lesson whose goal it was held to, if any.

    /// The counts of all targets together.
    [[nodiscard]] std::optional<Difference> total() const;
    /// Takes the verdict and the reason, unless it has a verdict as bad.
    void worsen(Verdict worse, std::string why);
    /// Makes this an `error`.
    void fail(const Diagnostic& error);
    /// Takes warnings as they are, and fails by each error.
    void add(const Diagnostics& found);
};

}  // namespace gsplay
