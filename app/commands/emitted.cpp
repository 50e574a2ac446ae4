#include "tools/inspect/emitted.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "app/report/listing.hpp"
#include "app/report/outputs.hpp"
#include "app/window/state/sketch.hpp"
#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/path_text.hpp"
#include "common/base/text.hpp"
#include "tools/inspect/experiment.hpp"

namespace gsplay::commands {
namespace {

using inspection::EmittedDraw;
using inspection::ListingFormat;

bool wants_sketch(const Options& options) {
    return lower_case_extension(options.out) == ".svg";
}

ListingFormat listing_format(const Options& options) {
    const std::string ending = lower_case_extension(options.out);
    if (options.json && options.csv) refuse("bad-usage", {}, "--json and --csv ask for different formats");
    if (ending == ".obj") return ListingFormat::obj;
    if (ending == ".csv") return ListingFormat::csv;
    if (ending == ".json") return ListingFormat::json;
    if (!options.out.empty() && ending != ".txt" && !wants_sketch(options))
        refuse("bad-usage", {options.out}, "the name does not say which format to write",
               "end it in .obj, .csv, .json, .svg or .txt");
    return options.json ? ListingFormat::json : options.csv ? ListingFormat::csv : ListingFormat::table;
}

inspection::EmittedOptions emitted_options(const Options& options, const Plan& plan) {
    constexpr std::size_t table_vertices = 1000;
    const std::size_t limit =
        options.limit.value_or(listing_format(options) == ListingFormat::table ? table_vertices : 0);
    inspection::EmittedOptions wanted{.primitive = options.primitive,
                                      .max_vertices = limit == 0 ? SIZE_MAX : limit,
                                      .inputs = wants_sketch(options),
                                      .conventions = options.conventions};
    if (!options.draw) return wanted;
    const std::vector<std::size_t> parts = inspection::parts_of_draw(plan, *options.draw);
    wanted.draw = parts.front();
    wanted.more_draws = parts.size() - 1;
    return wanted;
}

/// A vertex stage is captured by running it on points, for which a port's need not write a size. So where
/// there is a port, `--validate` speaks of the scene's own frame and not of the copies.
std::vector<EmittedDraw> capture_validated(Session& session, Api api, Loaded& loaded, const FrameInput& input,
                                           const inspection::EmittedOptions& options) {
    const bool ported = std::ranges::any_of(loaded.plan->draws, [api](const Draw& draw) {
        return inspection::bindings_on(api, draw).program->source.ported;
    });
    if (ported) {
        session.draw_frame(input);
        session.require(api).finish();
        session.collect_validation(loaded.diagnostics);
    }
    std::vector<EmittedDraw> draws = capture_emitted(session, api, loaded.plan, input, options);
    Diagnostics of_copies;
    session.collect_validation(ported ? of_copies : loaded.diagnostics);
    return draws;
}

void check_chosen_primitive(std::uint64_t chosen, const std::vector<EmittedDraw>& draws) {
    std::uint64_t most = 0;
    bool grouped = false;
    for (const EmittedDraw& draw : draws) {
        most = std::max(most, draw.primitives_in);
        grouped = grouped || (draw.grouped && chosen < draw.primitives_in);
    }
    if (chosen >= most)
        refuse("no-such-primitive", {},
               fmt::format("--primitive {}: the largest draw has {}, counted from 0", chosen,
                           counted(most, "input primitive")));
    if (!grouped)
        refuse("not-grouped", {}, "--primitive needs a geometry shader's text, which a .spv file has not");
}

void add_note(Reply& reply, std::string text) {
    reply.result.notes.add({.id = "note", .cause = std::move(text)});
}

/// The file goes back first, and a long text in parts, so that it is never held whole.
void send_listing(const Options& options, const Plan& plan, const std::vector<EmittedDraw>& draws,
                  Reply& reply, const Progress& progress) {
    const auto print_text = [&](std::string_view text) {
        if (reply.text.size() > 1 << 16) progress({.text = std::exchange(reply.text, {})});
        reply.text += text;
    };
    if (options.out.empty()) {
        write_listing(listing_format(options), plan, draws, print_text);
        return;
    }
    Reply written;
    std::string& file = written.files[options.out];
    std::size_t left_out = 0;
    if (wants_sketch(options)) {
        const FrameInput input{.time = options.time.value_or(0) + options.frame / fixed_frame_rate,
                               .index = options.frame};
        file = to_svg(window::sketch_of(window::outline_draws(draws, plan, input), plan));
    } else {
        left_out = write_listing(listing_format(options), plan, draws,
                                 [&file](std::string_view text) { file += text; });
    }
    progress(written);
    if (left_out > 0)
        add_note(reply, fmt::format("{} left out, for a position that is NaN or has w <= 0",
                                    counted(left_out, "primitive is", "primitives are")));
    if (options.json)
        write_listing(ListingFormat::json, plan, draws, print_text);
    else
        print_text(fmt::format("wrote {}\n", path_text(options.out)));
}

}  // namespace

Reply list_emitted(Renderers& renderers, const Job& job, const Progress& progress) {
    const Options& options = job.options;
    renderers.require_apis();
    Reply reply;
    Loaded loaded = renderers.load_frame(job.scene, reply.result);
    if (reply.result.verdict == Verdict::error) return reply;

    const Plan& plan = *loaded.plan;
    const std::vector<EmittedDraw> draws =
        capture_validated(renderers.session(), renderers.apis().front(), loaded, renderers.frame_input(),
                          emitted_options(options, plan));
    if (options.primitive) check_chosen_primitive(*options.primitive, draws);
    send_listing(options, plan, draws, reply, progress);

    if (draws.empty()) add_note(reply, "the scene has no draw");
    for (const EmittedDraw& draw : draws) {
        loaded.diagnostics.add(draw.notices);
        if (!draw.captured) reply.result.verdict = Verdict::error;
        if (draw.cut)
            add_note(
                reply,
                fmt::format(
                    "{}: the list is cut after {}; {}--primitive N lists what one input made",
                    plan.draws[draw.draw].name, counted(draw.outputs.vertices(), "vertex", "vertices"),
                    options.limit == std::size_t{0} ? "" : "--limit 0 lists all that can be held, and "));
    }
    reply.result.add(loaded.diagnostics);
    return reply;
}

Exit emitted(const Options& options) {
    Job job{Task::emitted, options, find_scene(options.arguments)};
    job.options.api = options.api.value_or(Api::gl);
    listing_format(options);  // Refuses bad usage before any work.
    InputFiles({job.scene}, options.scene).refuse_to_overwrite(options.out);
    const auto write_part = [](const Reply& part) {
        for (const auto& [file, bytes] : part.files) write_file(file, bytes);
        std::fwrite(part.text.data(), 1, part.text.size(), stdout);
    };
    return print_reply(Worker().run(job, write_part), options);
}

}  // namespace gsplay::commands
