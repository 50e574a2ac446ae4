#include "tools/course/marking.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <glm/common.hpp>

#include "common/base/text.hpp"
#include "common/image/pixels.hpp"
#include "tools/compare/frames.hpp"
#include "tools/compare/vertices.hpp"
#include "tools/course/exercise.hpp"

namespace gsplay::course {
namespace {

/// One in so many of the goal's edge pixels may move.
constexpr std::size_t edge_pixels_for_one_slip = 50;
/// A constant typed to four digits is off by about this share.
constexpr double captured_value_slack = 1e-3;

struct MarkedFrame {
    Api api = Api::gl;
    FrameInput moment{};
    Image screen{};
    Captures captures{};
};

void load_or_refuse(Session& session, const std::shared_ptr<const Plan>& plan, Conventions conventions) {
    Diagnostics found;
    if (!session.load(plan, conventions, found))
        throw Refusal(*std::ranges::find(found.all(), Severity::error, &Diagnostic::severity));
}

std::vector<MarkedFrame> frames_at(Session& session, const Plan& plan, const FrameInput& moment) {
    session.draw_frame(moment);
    std::vector<MarkedFrame> frames;
    for (const Api api : {Api::gl, Api::vk}) {
        if (session.renderer(api) == nullptr) continue;
        FrameOutput output = read_output(session, api, plan, {{plan.screen}});
        frames.push_back({api, moment, std::move(output.images.front()), std::move(output.captures)});
    }
    return frames;
}

bool colours_apart(const std::uint8_t* a, const std::uint8_t* b, double max_delta) {
    return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])}) > max_delta;
}

const std::uint8_t* colour_at(const Image& picture, glm::ivec2 at) {
    return &picture.bytes[(static_cast<std::size_t>(at.y) * picture.width + at.x) * 4];
}

/// The pixels in which an answer is off.
struct Misses {
    std::size_t on_edges = 0;
    std::size_t elsewhere = 0;  ///< Within an even area of the goal, or within a patch of misses.
    std::size_t edges = 0;      ///< The goal's own edge pixels.
    std::size_t missing = 0;    ///< The answer has only its clear colour there.
    std::size_t extra = 0;      ///< The goal has.
    glm::ivec2 from{INT32_MAX};
    glm::ivec2 to{0};
};

Misses find_misses(const Image& goal, const Image& answer, const Plan& goal_plan, double max_delta) {
    std::array<std::uint8_t, 3> clear{};
    for (std::size_t channel = 0; channel < clear.size(); ++channel)
        clear.at(channel) = static_cast<std::uint8_t>(std::lround(255 * goal_plan.clear.at(channel)));
    const auto is_off = [&](glm::ivec2 at) {
        return colours_apart(colour_at(goal, at), colour_at(answer, at), max_delta);
    };
    const glm::ivec2 last(goal.width - 1, goal.height - 1);
    Misses misses;
    for (int y = 0; y <= last.y; ++y)
        for (int x = 0; x <= last.x; ++x) {
            const glm::ivec2 at(x, y);
            const std::uint8_t* const here = colour_at(goal, at);
            const std::array<glm::ivec2, 4> around{{{std::max(x - 1, 0), y},
                                                    {std::min(x + 1, last.x), y},
                                                    {x, std::max(y - 1, 0)},
                                                    {x, std::min(y + 1, last.y)}}};
            const bool edge = std::ranges::any_of(around, [&](glm::ivec2 other) {
                return colours_apart(here, colour_at(goal, other), max_delta);
            });
            misses.edges += edge ? 1 : 0;
            if (!is_off(at)) continue;
            ++(edge && !std::ranges::all_of(around, is_off) ? misses.on_edges : misses.elsewhere);
            misses.missing += colours_apart(colour_at(answer, at), clear.data(), 1) ? 0 : 1;
            misses.extra += colours_apart(here, clear.data(), 1) ? 0 : 1;
            misses.from = glm::min(misses.from, at);
            misses.to = glm::max(misses.to, at);
        }
    return misses;
}

bool are_forgiven(const Misses& misses, const Goal& goal) {
    const std::size_t slips = goal.forgives_edges ? misses.edges / edge_pixels_for_one_slip : 0;
    // Where edges crowd, as in fur, a few slips fall side by side.
    const std::size_t crowded = slips / 100;
    return std::max(misses.on_edges, slips) - slips + std::max(misses.elsewhere, crowded) - crowded <=
           goal.tolerance.max_pixels;
}

std::string misses_text(const Misses& misses, const Mark& found, bool has_draws) {
    const std::size_t all = misses.on_edges + misses.elsewhere;
    const std::string pixels = counted(all, "pixel");
    const std::string what = !has_draws || (misses.missing < all * 0.9 && misses.extra < all * 0.9)
                                 ? fmt::format("{} {} from the goal", pixels, all == 1 ? "differs" : "differ")
                             : misses.missing > misses.extra
                                 ? fmt::format("the goal has {} that you do not draw", pixels)
                                 : fmt::format("you draw {} that the goal does not have", pixels);
    const glm::ivec2 worst = found.difference.worst.value_or(misses.from);
    const std::uint8_t* const yours = colour_at(found.answer, worst);
    const std::uint8_t* const wanted = colour_at(found.goal, worst);
    return fmt::format(
        "{}, between ({}, {}) and ({}, {}). At ({}, {}) your colour is {} and the goal's is {}", what,
        misses.from.x, misses.from.y, misses.to.x, misses.to.y, worst.x, worst.y,
        fmt::join(yours, yours + 3, " "), fmt::join(wanted, wanted + 3, " "));
}

Primitives captured_in(const Plan& plan, std::size_t buffer, const Captures& captures) {
    Primitives vertices{.stride = plan.buffers[buffer].stride, .words = captures[buffer]};
    for (const Draw& draw : plan.draws)
        if (draw.capture == buffer) vertices.columns = captured_columns(*draw.bindings.program);
    return vertices;
}

/// Each component of a variable over all vertices, rising, with NaNs last.
std::vector<std::vector<double>> sorted_components(const Primitives& vertices, const Column& column) {
    std::vector<std::vector<double>> components(column.type.components());
    for (std::size_t vertex = 0; vertex < vertices.vertices(); ++vertex) {
        const std::vector<double> values = vertices.values(vertex, column);
        for (std::size_t at = 0; at < components.size(); ++at)
            components[at].push_back(std::isnan(values[at]) ? HUGE_VAL : values[at]);
    }
    for (std::vector<double>& values : components) std::ranges::sort(values);
    return components;
}

bool hold_alike(const Primitives& goal, const Column& wanted, const Primitives& answer, const Column& given) {
    const double slack = wanted.type.scalar == Scalar::real ? captured_value_slack : 0;
    const auto alike = [slack](double a, double b) {
        return a == b || (std::isfinite(a) && std::abs(a - b) <= slack * std::max(std::abs(a), 1.0));
    };
    return std::ranges::equal(sorted_components(goal, wanted), sorted_components(answer, given),
                              [&](const auto& a, const auto& b) { return std::ranges::equal(a, b, alike); });
}

/// Empty where the answer's buffers hold what the goal's do. A variable under another name shows only through
/// the picture.
std::string captures_text(const Plan& goal, const Captures& wanted, const Plan& answer,
                          const Captures& given) {
    for (std::size_t buffer = 0; buffer < goal.buffers.size(); ++buffer) {
        if (buffer >= answer.buffers.size())
            return fmt::format("the goal captures vertices in '{}', and you have no such buffer",
                               goal.buffers[buffer].name);
        const Primitives theirs = captured_in(goal, buffer, wanted);
        const Primitives yours = captured_in(answer, buffer, given);
        const std::string& name = answer.buffers[buffer].name;
        if (yours.vertices() != theirs.vertices())
            return fmt::format("your buffer '{}' holds {}, and the goal's holds {}", name,
                               counted(yours.vertices(), "vertex", "vertices"), theirs.vertices());
        for (const Column& column : theirs.columns) {
            const auto own = std::ranges::find(yours.columns, column.name, &Column::name);
            if (own == yours.columns.end() ? only_captures(goal) : !hold_alike(theirs, column, yours, *own))
                return fmt::format(
                    "your buffer '{}' holds the right number of vertices, but not the goal's {}", name,
                    column.name);
        }
    }
    return {};
}

Mark mark_frame(const Goal& goal, const MarkedFrame& wanted, const Plan& answer, const MarkedFrame& given) {
    const double max_delta = goal.tolerance.max_delta.value_or(1);
    Mark found{.moment = wanted.moment,
               .difference = difference(wanted.screen.view(), given.screen.view(), {max_delta}),
               .goal = wanted.screen,
               .answer = given.screen,
               .drawn = count_drawn(given.screen.view(), answer.clear)};
    found.reason = captures_text(*goal.plan, wanted.captures, answer, given.captures);
    if (found.reason.empty() && found.difference.beyond_tolerance > 0) {
        const Misses misses = find_misses(wanted.screen, given.screen, *goal.plan, max_delta);
        const bool goal_draws = count_drawn(wanted.screen.view(), goal.plan->clear) > 0;
        if (found.drawn == 0 && goal_draws)
            found.reason = "your picture has nothing but its clear colour";
        else if (!are_forgiven(misses, goal))
            found.reason = misses_text(misses, found, goal_draws);
    }
    found.verdict = !found.reason.empty()            ? Verdict::different
                    : found.difference.differing > 0 ? Verdict::close
                                                     : Verdict::identical;
    return found;
}

bool is_own_port(const Draw& draw) {
    return draw.port && draw.port->bindings.program->source.ported;
}

/// What can be said with nothing drawn.
std::string misfit_text(const Plan& answer, const Goal& goal) {
    const TextureShape& yours = answer.targets[answer.screen].shape;
    const TextureShape& wanted = goal.plan->targets[goal.plan->screen].shape;
    if (yours.width != wanted.width || yours.height != wanted.height)
        return fmt::format("your picture is {}x{}, and the goal is {}x{}", yours.width, yours.height,
                           wanted.width, wanted.height);
    const auto port = std::ranges::find_if(goal.plan->draws, is_own_port);
    if (!goal.needs_ports || port == goal.plan->draws.end()) return {};
    for (const Draw& draw : answer.draws)
        if (!is_own_port(draw) || draw.port->conventions != port->port->conventions ||
            draw.port->flipped_viewport != port->port->flipped_viewport)
            return "the port itself is to be mended, so keep 'vk_shaders', and change neither 'conventions' "
                   "nor 'flip_viewport'";
    return {};
}

}  // namespace

std::vector<FrameInput> telling_moments(const Plan& goal, const Plan& answer) {
    if (goal.has_history || answer.has_history) return {{}, {.index = 15}};
    if (goal.animated || answer.animated) return {{}, {.index = 79}, {.index = 461}};
    return {{}};
}

Goal goal_of(Session& session, const Lesson& lesson, const Plan& answer, const SceneOptions& options) {
    Goal goal{.plan = plan_goal(session, lesson, options),
              .tolerance = {lesson.exercise.max_delta},
              .needs_ports = true};
    goal.moments = telling_moments(*goal.plan, answer);
    return goal;
}

Mark mark(Session& session, const std::shared_ptr<const Plan>& answer, const Goal& goal,
          Conventions conventions) {
    if (std::string misfit = misfit_text(*answer, goal); !misfit.empty())
        return {Verdict::different, std::move(misfit)};
    load_or_refuse(session, goal.plan, conventions);
    std::vector<std::vector<MarkedFrame>> wanted;
    bool blank = true;
    for (const FrameInput& moment : goal.moments) {
        const MarkedFrame& first = wanted.emplace_back(frames_at(session, *goal.plan, moment)).front();
        blank = blank && is_blank(*goal.plan, first.screen.view(), first.screen.view(), Alpha::ignore,
                                  first.captures.empty() ? 0 : first.captures.front().size());
    }

    load_or_refuse(session, answer, conventions);
    std::optional<Mark> worst;
    for (std::size_t at = 0; at < wanted.size(); ++at) {
        const FrameInput& moment = goal.moments[at];
        const std::vector<MarkedFrame> given = frames_at(session, *answer, moment);
        for (std::size_t side = 0; side < given.size(); ++side) {
            Mark found = mark_frame(goal, wanted[at][side], *answer, given[side]);
            if (found.verdict == Verdict::different) {
                if (side > 0) found.reason.insert(0, "OpenGL is right, but on Vulkan ");
                if (at > 0)
                    found.reason.insert(0, fmt::format("it starts right, but in frame {}, at {:.2f} s, ",
                                                       moment.index, moment.index / fixed_frame_rate));
                return found;
            }
            if (!worst || found.verdict < worst->verdict) worst = std::move(found);
        }
    }
    if (blank) {
        worst.value().verdict = Verdict::blank;
        worst->reason = "the goal draws nothing, so a match says nothing";
    }
    return std::move(worst.value());
}

}  // namespace gsplay::course
