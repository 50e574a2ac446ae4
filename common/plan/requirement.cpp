#include "common/plan/requirement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace gsplay {
namespace {

/// Whether the comparison holds, and its sign.
std::pair<bool, const char*> compared(std::int64_t value, Comparison comparison, std::int64_t bound) {
    switch (comparison) {
        case Comparison::less: return {value < bound, "<"};
        case Comparison::equal: return {value == bound, "="};
        case Comparison::less_equal: return {value <= bound, "<="};
        case Comparison::greater: return {value > bound, ">"};
        case Comparison::not_equal: return {value != bound, "!="};
        case Comparison::greater_equal: return {value >= bound, ">="};
        default: return {comparison == Comparison::always, ""};
    }
}

}  // namespace

void check_requirement(const Requirement& need, const DeviceInfo& device, Diagnostics& diagnostics) {
    std::int64_t value = 0;
    std::string name = need.name;
    switch (need.kind) {
        case Requirement::Kind::gl_version:
            value = device.version;
            name = "OpenGL version";
            break;
        case Requirement::Kind::glsl_version:
            value = device.glsl_version;
            name = "GLSL version";
            break;
        case Requirement::Kind::extension: value = std::ranges::count(device.extensions, name); break;
        case Requirement::Kind::limit:
            if (!device.limits.contains(name))
                return diagnostics.error("unknown-limit", need.where, "gsplay knows no limit " + name);
            value = device.limits.at(name);
    }
    const auto [holds, sign] = compared(value, need.comparison, need.value);
    if (holds) return;
    const auto written = [&](std::int64_t number) {
        if (need.kind == Requirement::Kind::gl_version) return fmt::format("{}.{}", number / 10, number % 10);
        return fmt::to_string(number);
    };
    diagnostics.error(
        device_lacks, need.where,
        need.kind == Requirement::Kind::extension
            ? fmt::format("the OpenGL device {} {}", value != 0 ? "must not have" : "lacks", name)
            : fmt::format("this needs {} {} {}, and the device has {}", name, sign, written(need.value),
                          written(value)));
}

}  // namespace gsplay
