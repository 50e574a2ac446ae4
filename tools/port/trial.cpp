#include "tools/port/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "common/shader/source.hpp"

namespace gsplay::port {
namespace {

namespace fs = std::filesystem;

fs::path new_private_folder() {
    std::random_device random;
    for (;;) {
        fs::path folder =
            fs::temp_directory_path() / fmt::format("gsplay-export-{:08x}{:08x}", random(), random());
        if (!fs::create_directory(folder)) continue;
        fs::permissions(folder, fs::perms::owner_all);
        return folder;
    }
}

void refuse_with_first_error(const Diagnostics& diagnostics, const fs::path& folder) {
    for (Diagnostic error : diagnostics.all()) {
        if (error.severity != Severity::error) continue;
        error.where.file = error.where.file.lexically_proximate(folder);
        throw Refusal(error);
    }
}

Plan with_ports(const inspection::InspectedFrame& original, const fs::path& folder,
                const std::vector<PortEntry>& entries) {
    Plan plan = *original.plan;
    inspection::Variants variants(original.session, Api::vk);
    for (std::size_t index = 0; index < entries.size(); ++index) {
        Draw& draw = plan.draws[index];
        ProgramSource source{.captured = draw.bindings.program->source.captured, .ported = true};
        FileSet files;
        Diagnostics diagnostics;
        for (const fs::path& file : entries[index].vk_shaders)
            source.shaders.push_back(
                read_shader({.file = folder / file, .ported = true}, {}, files, diagnostics));
        const std::optional<Draw> variant = variants.of(draw, source, diagnostics);
        refuse_with_first_error(diagnostics, folder);
        draw.port = Port{.bindings = variant.value().bindings,
                         .conventions = entries[index].conventions,
                         .flipped_viewport = entries[index].flipped_viewport,
                         .reorders_indices = entries[index].reorders_indices};
    }
    return plan;
}

/// How many pixels beyond the threshold have none but their like around them.
std::size_t surrounded_pixels(const Image& a, const Image& b, const Threshold& threshold) {
    RowDifferences rows(a.view(), b.view(), threshold);
    std::vector<int> heights(a.width);  // Of the unbroken column that ends in this row.
    std::size_t count = 0;
    for (int y = 0; y < a.height; ++y) {
        std::vector<int> now(a.width);
        for (const PixelDelta& pixel : rows.row(y))
            if (pixel.beyond) now[pixel.x] = heights[pixel.x] + 1;
        for (int x = 2; x < a.width; ++x) count += std::min({now[x - 2], now[x - 1], now[x]}) >= 3 ? 1 : 0;
        heights = std::move(now);
    }
    return count;
}

/// How many pixels differ plainly, with nothing like them next to that place in the other picture.
std::size_t stray_pixels(const Image& a, const Image& b, const Threshold& threshold) {
    constexpr double plain_delta = 8;
    const auto has_like = [&](const Image& own, const Image& other, glm::ivec2 at, double within) {
        for (int y = std::max(at.y - 1, 0); y < std::min(at.y + 2, own.height); ++y)
            for (int x = std::max(at.x - 1, 0); x < std::min(at.x + 2, own.width); ++x)
                if (difference(own.view().part(at, {1, 1}), other.view().part({x, y}, {1, 1}), threshold)
                        .max_delta <= within)
                    return true;
        return false;
    };
    RowDifferences rows(a.view(), b.view(), threshold);
    std::size_t count = 0;
    for (int y = 0; y < a.height; ++y)
        for (const auto& [x, delta, beyond] : rows.row(y))
            if (beyond && delta > plain_delta &&
                !(has_like(a, b, {x, y}, delta / 2) && has_like(b, a, {x, y}, delta / 2)))
                ++count;
    return count;
}

}  // namespace

Trial::Trial(const inspection::InspectedFrame& original, const FolderContents& contents,
             const std::vector<PortEntry>& entries)
    : folder_(new_private_folder()) {
    try {
        write_folder(folder_, contents, false);
        if (!contents.contains("scene.toml")) {
            plan = std::make_shared<Plan>(with_ports(original, folder_, entries));
            return;
        }
        const Loaded loaded = original.session.prepare({.files = {folder_ / "scene.toml"}}, {});
        refuse_with_first_error(loaded.diagnostics, folder_);
        plan = loaded.plan;
    } catch (...) {
        fs::remove_all(folder_);
        throw;
    }
}

Trial::~Trial() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

Gap gap_between(const Plan& plan, const ComparedImages& images, const FrameOutput& a, const FrameOutput& b) {
    Gap gap{compare_frames(plan, images, a, b)};
    gap.is_slight = gap.difference.captures.beyond_tolerance == 0;
    for (std::size_t i = 0; i < images.size(); ++i) {
        const std::size_t beyond = gap.difference.images[i].beyond_tolerance;
        const auto samples = static_cast<std::size_t>(plan.targets[images[i].target].samples);
        gap.most_in_one_image = std::max(gap.most_in_one_image, (beyond + samples - 1) / samples);
        if (beyond <= images[i].max_pixels) continue;
        if (surrounded_pixels(a.images[i], b.images[i], images[i].threshold) * 10 > beyond) {
            gap.targets_with_areas.insert(images[i].target);
            gap.is_slight = false;
        }
        if (gap.is_slight) gap.strays += stray_pixels(a.images[i], b.images[i], images[i].threshold);
    }
    return gap;
}

}  // namespace gsplay::port
