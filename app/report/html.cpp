#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "app/report/results.hpp"
#include "common/base/text.hpp"

namespace gsplay {
namespace {

constexpr std::string_view report_head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>gsplay compare</title>
<link rel="icon" href="data:,">
<style>
:root { color-scheme: dark; --bad: #ff6b6b; --fair: #ffd166; --good: #6bd490; --faint: #9aa3b2; }
body { margin: 0 auto; padding: 1.5rem; max-width: 84rem; background: #14161b; color: #e6e9ef;
       font: 16px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 1.5rem; }
header p { margin: .2rem 0; }
details { margin: .6rem 0; background: #1d2028; border-left: 4px solid var(--tone); border-radius: 6px; }
summary { padding: .6rem .9rem; cursor: pointer; overflow-wrap: anywhere; }
details > :not(summary) { margin: 0; padding: 0 .9rem .9rem; }
.error, .wrong, .different, .blank { --tone: var(--bad); }
.close, .skipped { --tone: var(--fair); }
.identical, .passed { --tone: var(--good); }
.verdict { display: inline-block; width: 5.5rem; color: var(--tone); font-weight: 600; }
.faint, figcaption { color: var(--faint); }
summary .faint { margin-left: .6rem; }
h2 { font-size: 1rem; }
pre { white-space: pre-wrap; overflow-wrap: anywhere; font-size: .85rem; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(18rem, 1fr)); gap: .9rem; }
figure { margin: 0; }
figcaption { display: flex; justify-content: space-between; gap: 1rem; font-size: .85rem; }
a { color: inherit; }
img { display: block; width: 100%; image-rendering: pixelated;
      background: repeating-conic-gradient(#444 0 25%, #666 0 50%) 0 0 / 16px 16px; }
.wipe { --at: 50%; position: relative; }
.wipe img + img { position: absolute; inset: 0; clip-path: inset(0 0 0 var(--at)); }
.wipe::after { content: ""; position: absolute; inset: 0 auto 0 var(--at); width: 1px; background: #fff;
               box-shadow: 0 0 2px #000; pointer-events: none; }
.wipe input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: ew-resize; }
.wipe:focus-within { outline: 2px solid var(--faint); }
</style>
)";

constexpr std::string_view report_script = R"(<script>
addEventListener("input", event => event.target.parentNode.style.setProperty("--at", event.target.value + "%"));
</script>
</html>
)";

/// Empty where the scene has no such picture.
std::string picture_url(const SceneResult& result, const std::string& target, std::string_view role) {
    for (const PictureFile& picture : result.pictures)
        if (picture.target == target && picture.role == role)
            return url_text(picture.file.filename().string());
    return {};
}

struct WipeSide {
    std::string_view label;
    std::string url;
};

std::string wipe_and_diff(const WipeSide& left, const WipeSide& right, const std::string& diff) {
    return fmt::format(R"(<div class="pair">
<figure><div class="wipe"><img loading="lazy" alt="{0}" src="{1}"><img loading="lazy" alt="{2}" src="{3}">
<input type="range" min="0" max="100" step="0.1" value="50" aria-label="Wipe from {0} to {2}"></div>
<figcaption><a href="{1}">{0}</a> drag to wipe <a href="{3}">{2}</a></figcaption></figure>
<figure><a href="{4}"><img loading="lazy" alt="Differences" src="{4}"></a>
<figcaption>Red is beyond the tolerance, and yellow within it.</figcaption></figure>
</div>
)",
                       left.label, left.url, right.label, right.url, diff);
}

std::string scene_section(const SceneResult& result, bool open) {
    std::string html = fmt::format(
        R"(<details class="{0}"{1}><summary><span class="verdict">{5}</span> <b>{2}</b> {3} <span class="faint">{4}</span></summary>)"
        "\n",
        verdict_word(result) == "solved" ? "passed" : name_of(result.verdict), open ? " open" : "",
        markup_text(result.name), markup_text(result.title), markup_text(result_text(result)),
        verdict_word(result));
    if (!result.diagnostics.all().empty())
        html += fmt::format("<pre>{}</pre>\n", markup_text(to_text(result.diagnostics)));
    for (const TargetResult& target : result.targets) {
        const auto url = [&](std::string_view role) { return picture_url(result, target.name, role); };
        if (!target.name.empty() && !(url("diff").empty() && url("changes").empty()))
            html += fmt::format("<h2>Target {}: {}</h2>\n", markup_text(target.name),
                                difference_text(target.difference));
        if (!url("diff").empty())
            html += wipe_and_diff({"OpenGL", url("gl")}, {"Vulkan", url("vk")}, url("diff"));
        if (!url("misses").empty())
            html += wipe_and_diff({"Goal", url("goal")}, {"Answer", url("answer")}, url("misses"));
        if (!url("changes").empty())
            html += "<h2>Against the golden picture</h2>\n" +
                    wipe_and_diff({"Golden", url("golden")}, {"Drawn", url("drawn")}, url("changes"));
    }
    return html + "</details>\n";
}

bool is_worse_result(const SceneResult* a, const SceneResult* b) {
    const Difference first = a->total().value_or(Difference{});
    const Difference second = b->total().value_or(Difference{});
    return std::tie(a->verdict, second.beyond_tolerance, second.differing, second.max_delta) <
           std::tie(b->verdict, first.beyond_tolerance, first.differing, first.max_delta);
}

}  // namespace

std::string html_report(const std::vector<SceneResult>& results) {
    std::string page(report_head);
    page += fmt::format("<header><h1>gsplay compare</h1>\n<p>{}</p>\n", summary_text(results));
    if (const Devices devices = devices_of(results); !devices.gl.empty())
        page += fmt::format("<p class=\"faint\">OpenGL on {}. Vulkan on {}.{}</p>\n", markup_text(devices.gl),
                            markup_text(devices.vk), devices.same ? "" : " These are different devices.");
    page += "</header>\n";

    std::vector<const SceneResult*> worst_first;
    worst_first.reserve(results.size());
    for (const SceneResult& result : results) worst_first.push_back(&result);
    std::ranges::stable_sort(worst_first, is_worse_result);
    for (const SceneResult* result : worst_first)
        page += scene_section(*result, result->verdict <= Verdict::close || result == worst_first.front());
    return page.append(report_script);
}

}  // namespace gsplay
