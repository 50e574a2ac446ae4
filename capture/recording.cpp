#include "capture/recording.hpp"

#include "common/base/limits.hpp"

namespace gsplay::capture {
namespace {

constexpr std::size_t most_bytes = 8192 * limits::mebibyte;

}  // namespace

void Recording::overflow(const std::string& what) {
    is_full = true;
    throw CannotHold("more than the limit of " + what + " in one frame");
}

Index Recording::keep(std::string bytes) {
    if (const auto known = blobs_by_bytes_.find(bytes); known != blobs_by_bytes_.end()) return known->second;
    blob_bytes_ += bytes.size();
    if (blob_bytes_ > most_bytes) overflow(std::to_string(most_bytes / limits::mebibyte) + " MiB of data");
    const auto index = static_cast<Index>(frame.blobs.size());
    blobs_by_bytes_.emplace(frame.blobs.emplace_back(std::move(bytes)), index);
    return index;
}

void Recording::add(RecordedStep::Action action) {
    if (frame.steps.size() >= limits::draws && !is_full) overflow(std::to_string(limits::draws) + " draws");
    std::string group;
    for (const std::string& name : context->debug_groups)
        group.append(group.empty() ? "" : " / ").append(name);
    frame.steps.push_back({call, std::move(group), std::move(action)});
}

}  // namespace gsplay::capture
