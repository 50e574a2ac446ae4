#pragma once

#include <filesystem>

#include "common/plan/plan.hpp"
#include "tools/compare/result.hpp"

namespace gsplay {

struct FileDifference {
    Verdict verdict = Verdict::identical;
    std::string reason{};  ///< For animations: which frame, or how their lengths differ.
    Difference pixels{};   ///< Over all frames.
    Image picture{};       ///< The `difference_picture` of the first frame with that verdict, if asked for.
};

/// Compares two picture files, frame by frame. One with no alpha is opaque, and the default tolerance is a
/// step of the coarser one. Throws `Refusal`.
FileDifference compare_picture_files(const std::filesystem::path& first, const std::filesystem::path& second,
                                     const Tolerance& tolerance, bool with_picture);

}  // namespace gsplay
