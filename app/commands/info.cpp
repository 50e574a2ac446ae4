#include <fmt/format.h>

#include <utility>

#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/commands/usage.hpp"
#include "app/options/scenes.hpp"
#include "app/window/present.hpp"
#include "common/base/path_text.hpp"
#include "tools/json.hpp"
#include "tools/session.hpp"

namespace gsplay::commands {
namespace {

std::string_view arithmetic_name(glsl::Arithmetic arithmetic) {
    switch (arithmetic) {
        case glsl::Arithmetic::mesa_before_24: return "Mesa before 24";
        case glsl::Arithmetic::mesa: return "Mesa";
        case glsl::Arithmetic::nvidia: return "NVIDIA";
        case glsl::Arithmetic::plain: break;
    }
    return "unknown";
}

Json describe_api(const Session& session, Api api) {
    const Renderer* renderer = session.renderer(api);
    if (renderer == nullptr) return {{"unavailable", session.why_not(api)}};
    const DeviceInfo& device = renderer->device();
    Json described{{"device", device.name},
                   {"driver", device.driver},
                   {"version", fmt::format("{}.{}", device.version / 10, device.version % 10)},
                   {"software", device.software}};
    if (api == Api::gl) described["glsl"] = device.glsl_version;
    if (api == Api::vk) {
        const vulkan::Features& features = session.vk()->features();
        described["via"] = name_of(features.best_route);
        for (const Via via : device.routes) described["routes"].push_back(name_of(via));
        described["arithmetic"] = arithmetic_name(features.arithmetic);
        described["workarounds"] = Json::array();
        for (const vulkan::Workaround& each : vulkan::workarounds_for(features.driver))
            described["workarounds"].push_back({{"name", each.name}, {"reason", each.reason}});
    }
    described["limits"] = device.limits;
    described["extensions"] = device.extensions;
    return described;
}

void print_api(Api api, const Json& described) {
    fmt::print("\n{}\n", name_of(api));
    for (const auto& entry : described.items()) {
        const Json& value = entry.value();
        if (value.is_primitive())
            fmt::print("  {:<12} {}\n", entry.key(),
                       value.is_string() ? value.get<std::string>() : value.dump());
    }
    if (described.contains("workarounds")) {
        fmt::print("  {:<12} {}\n", "routes",
                   fmt::join(described["routes"].get<std::vector<std::string>>(), ", "));
        fmt::print("  workarounds{}\n", described["workarounds"].empty() ? "  none" : "");
        for (const Json& each : described["workarounds"])
            fmt::print("    {:<20} {}\n", each["name"].get<std::string>(), each["reason"].get<std::string>());
    }
    if (!described.contains("limits")) return;
    fmt::print("  {:<12} {} (--json names them)\n  limits\n", "extensions", described["extensions"].size());
    for (const auto& limit : described["limits"].items())
        fmt::print("    {:<52} {}\n", limit.key(), limit.value().dump());
}

}  // namespace

Reply describe_devices(Renderers& renderers) {
    const Session& session = renderers.session();
    Json described{{"version", version()}, {"data", path_text(data_folder())}};
    described["gl"] = describe_api(session, Api::gl);
    described["vk"] = describe_api(session, Api::vk);
    described["same_device"] = renderers.apis().size() == 2 ? Json(session.same_device()) : Json();
    described["surface"] = window::describe_surface(renderers.options());

    Reply reply{.result = {.verdict = Verdict::passed}, .text = json_text(described)};
    renderers.add_validation(reply.result);
    if (renderers.apis().empty())
        reply.result.fail({"no-device",
                           {},
                           "neither API is available",
                           session.why_not(Api::gl) + "\n  " + session.why_not(Api::vk)});
    return reply;
}

Exit info(const Options& options) {
    Reply reply = Worker().run({Task::info, options});
    if (!options.json && !reply.text.empty()) {
        const Json described = Json::parse(std::exchange(reply.text, {}));
        fmt::print("gsplay {}, with its examples in {}\n", version(), path_text(data_folder()));
        print_api(Api::gl, described["gl"]);
        print_api(Api::vk, described["vk"]);
        if (const Json& same = described["same_device"]; !same.is_null())
            fmt::print("\nThe two APIs run on {}.\n",
                       same.get<bool>() ? "the same device" : "different devices");
        fmt::print("\nSurface\n{}", window::surface_text(described["surface"]));
    }
    return print_reply(reply, options);
}

}  // namespace gsplay::commands
