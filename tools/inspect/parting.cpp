#include "tools/inspect/parting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gsplay::inspection {
namespace {

using glsl::Cell;
using glsl::Cells;
using glsl::Origin;

/// What interpolation and the order of arithmetic may change.
constexpr double flow_rounding = 2e-4;

std::vector<double> numbers_in(const Cells& cells) {
    std::vector<double> numbers;
    for (const Cell& cell : cells) numbers.push_back(cell.value);
    return numbers;
}

std::string numbers_text(const std::vector<double>& numbers) {
    return text_of(
        TracedValue{.name = {}, .type = {.rows = static_cast<int>(numbers.size())}, .values = numbers});
}

std::string line_text(const Location& where) {
    return where.line > 0 ? fmt::format(" at {}:{}", where.file.filename().string(), where.line) : "";
}

std::string subject_of(const Origin& origin) {
    if (!origin.name.empty()) return origin.name;
    if (origin.kind == Origin::Kind::branch) return "the condition";
    if (origin.kind != Origin::Kind::store) return "a part of this expression";
    return origin.instruction->op == spv::OpReturnValue ? "the result" : "a value that is passed on";
}

class PartingFinder {
public:
    PartingFinder(const Flow& port, const Flow& original, double rounding)
        : port_(port), original_(original), like_(port, original, rounding), forks_(like_.forks()) {
        for (const Origin& origin : original.origins)
            for (const Cell& cell : origin.results)
                if (!std::isnan(cell.value)) original_sizes_.push_back(std::abs(cell.value));
        std::ranges::sort(original_sizes_);
    }

    std::optional<Parting> from_output(const WrongOutput& wrong) {
        const CellPair stored{stored_cell(port_, wrong.cells.port),
                              stored_cell(original_, wrong.cells.original)};
        if (const auto fork = fork_before(wrong.output->variable, wrong.result->time, stored.port))
            return described(follow_fork(*fork));
        if (stored.port.origin < 0) {
            const std::string& name = wrong.output->leaf.name;
            return Parting{.where = port_.unit().where(*wrong.result->instruction),
                           .text = name + " has not been written",
                           .name = name};
        }
        if (like_.same(wrong.wanted, stored.original.value)) return described(follow(stored));

        // The port has to flip or remap this component: it may do that twice, or not at all.
        path_ = {stored};
        std::optional<Parting> parting;
        if (const auto twice = operation_on(stored.port, wrong.wanted))
            parting = described(blame_within(*twice));
        else
            parting = described(like_.same(stored) ? blame() : follow_store(stored));
        if (parting && like_.same(stored))
            parting->text +=
                fmt::format("; on Vulkan, {} must become {:.6g}", "xyzw"[wrong.component % 4], wrong.wanted);
        return parting;
    }

    std::optional<Parting> from_ways() {
        for (const Likeness::Fork& fork : forks_)
            if (fork.emits || fork.discards || (fork.gives_value && &fork != &forks_.back()) ||
                original_.discard != nullptr)
                return described(follow_fork(fork));
        return std::nullopt;
    }

private:
    /// The way from the wrong result to the origin that is blamed, which is the last.
    struct Blame {
        std::vector<CellPair> path{};
        /// The code is alike all the way, and a uniform or an input differs. That may be meant.
        bool from_outside = false;
        std::optional<CellPair> constants{};
        std::optional<std::int32_t> input{};
    };

    [[nodiscard]] Blame blame() const { return {path_}; }

    /// An operation of the port's that the original has no like of.
    [[nodiscard]] Blame blame_within(const std::vector<Cell>& way) const {
        Blame found = blame();
        for (const Cell& cell : way) found.path.push_back({cell, {}});
        return found;
    }

    template <typename Work>
    Blame through(const CellPair& pair, const Work& work) {
        path_.push_back(pair);
        Blame found = work();
        path_.pop_back();
        return found;
    }

    /// The port's cell is wrong, and the last of `path_` uses it.
    Blame follow(const CellPair& pair) {
        constexpr std::size_t longest_path = 600;
        constexpr std::size_t most_visits = 20'000;
        if (path_.size() > longest_path || ++visits_ > most_visits) return first_unknown(pair.port);
        const CellPair stored{stored_cell(port_, pair.port), stored_cell(original_, pair.original)};
        if (pair.port.origin >= 0 && port_[pair.port.origin].kind == Origin::Kind::load)
            if (const auto fork =
                    fork_before(variable_loaded(pair.port.origin), pair.port.origin, stored.port))
                return follow_fork(*fork);
        if (const auto indices = differing_indices(pair))
            return through(pair, [&] { return follow(*indices); });
        const bool loads_alike =
            pair.port.origin >= 0 && pair.original.origin >= 0 &&
            like_.same(port_[pair.port.origin].results, original_[pair.original.origin].results);
        if (!path_.empty() && (loads_alike || picks_wrongly(stored)))
            return {.path = path_, .input = input_in(stored.port)};

        const bool port_stores = is_store(port_, stored.port);
        if (port_stores && port_[stored.port.origin].instruction->op == spv::OpReturnValue)
            if (const auto fork = fork_before(0, stored.port.origin, stored.port)) return follow_fork(*fork);
        if (port_stores && !path_.empty() && lacks_operation(stored) && !is_needless_copy(stored.port))
            return blame();
        if (port_stores) return through(stored, [&] { return follow_store(stored); });
        const CellPair computed{stored.port, computed_cell(original_, stored.original)};
        if (is_operation(port_, computed.port)) return follow_operation(computed);

        Blame found = blame();
        if (computed.port.origin < 0 && computed.original.origin < 0) found.constants = computed;
        if (computed.port.origin < 0 || computed.original.origin < 0 ||
            port_[computed.port.origin].kind != original_[computed.original.origin].kind)
            return found;
        found.path.push_back(computed);
        found.from_outside = true;
        found.input = input_in(computed.port);
        return found;
    }

    Blame follow_store(const CellPair& stored) {
        const auto value_of = [](const Flow& flow, const Cell& cell) {
            return is_store(flow, cell) ? flow[cell.origin].operands[0].at(cell.part) : cell;
        };
        return follow({value_of(port_, stored.port), value_of(original_, stored.original)});
    }

    Blame follow_fork(const Likeness::Fork& fork) {
        followed_.insert(&fork);
        return through(fork.conditions, [&] {
            return follow({port_[fork.conditions.port.origin].operands[0][0],
                           original_[fork.conditions.original.origin].operands[0][0]});
        });
    }

    Blame follow_operation(const CellPair& results) {
        // An operation that changes nothing in the original, as adding 0 does, is not one that it lacks.
        if (is_operation(original_, results.original) && like_.same_operation(results) &&
            std::ranges::any_of(operands_behind(original_, results.original), [&](const Cells& operand) {
                return like_.same(operand, {results.original});
            }))
            return through(results, [&] { return follow_operands(results); });

        // The port may have operations that the original has not, such as a flip.
        int best = like_.score(results);
        std::vector<Cell> way_to_best;
        visit_operands(port_, {results.port}, [&](const std::vector<Cell>& way) {
            const CellPair other{way.back(), results.original};
            const int score =
                (like_.same(other) && is_computed_real(port_, way.back()) ? 5 + like_.score(other)
                                                                          : like_.score(other)) -
                1;
            if (score > best && port_[results.port.origin].real) best = score, way_to_best = way;
        });
        if (!way_to_best.empty()) {
            const CellPair other{way_to_best.back(), results.original};
            way_to_best.pop_back();
            return like_.same(other) ? blame_within(way_to_best)
                                     : through({results.port, {}}, [&] { return follow(other); });
        }
        if (lacks_operation(results)) return blame();
        if (!is_operation(original_, results.original)) return first_unknown(results.port);
        return through(results, [&] { return follow_operands(results); });
    }

    Blame follow_operands(const CellPair& results) {
        const auto operands = like_.paired_operands(results);
        // A port may have to turn a texture's y over, so that is blamed only where nothing else differs.
        const bool samples = glsl::image_mask_operand(port_[results.port.origin].instruction->op) > 0;
        std::vector<CellPair> differing;
        std::vector<CellPair> rows;
        for (const auto& [ours, theirs] : operands) {
            if (ours.size() != theirs.size()) return first_unknown(results.port);
            for (std::size_t i = 0; i < ours.size(); ++i)
                if (!like_.same(ours[i].value, theirs[i].value))
                    (samples && i == 1 ? rows : differing).push_back({ours[i], theirs[i]});
        }
        if (differing.empty()) differing = std::move(rows);
        const bool exchanged = std::ranges::is_permutation(
            operands_behind(port_, results.port), operands_behind(original_, results.original),
            [this](const Cells& a, const Cells& b) { return like_.same(a, b); });
        if (differing.empty() || exchanged) return blame();
        const auto constants =
            std::ranges::count_if(differing, [](const CellPair& pair) { return pair.port.origin < 0; });
        if (!like_.same_operation(results) || (constants > 0 && constants < std::ssize(differing)))
            return first_unknown(results.port);

        std::optional<Blame> outside;
        for (const CellPair& pair : differing) {
            if (outside && !visited_.emplace(pair.port.origin, pair.port.part, pair.original.origin).second)
                continue;
            Blame found = follow(pair);
            if (!found.from_outside) return found;
            if (!outside) outside = std::move(found);
        }
        return *outside;
    }

    /// Where the code is not alike: the first operation on the way to a cell that makes a value which the
    /// original has nowhere. Whole numbers are taken to be the port's own bookkeeping.
    Blame first_unknown(const Cell& wrong) {
        const auto is_unknown = [this](const Cell& cell) {
            const Cell computed = computed_cell(port_, cell);
            if (!is_operation(port_, computed) || !port_[computed.origin].real ||
                operands_behind(port_, computed).empty())
                return false;
            const auto size = std::ranges::lower_bound(original_sizes_, std::abs(cell.value));
            return !(size != original_sizes_.end() && like_.same(*size, std::abs(cell.value))) &&
                   !(size != original_sizes_.begin() && like_.same(*(size - 1), std::abs(cell.value)));
        };
        std::vector<Cell> way;
        for (std::optional<Cell> next = wrong; next;) {
            if (const Cell stored = stored_cell(port_, *next); is_store(port_, stored) && is_unknown(*next))
                way.push_back(stored);
            const Cell computed = computed_cell(port_, *next);
            if (!is_unknown(computed)) break;
            way.push_back(computed);
            next.reset();
            for (const Cells& operand : operands_behind(port_, computed))
                for (const Cell& cell : operand)
                    if (is_unknown(cell) &&
                        (!next || computed_cell(port_, cell).origin > computed_cell(port_, *next).origin))
                        next = cell;
        }
        return blame_within(way);
    }

    [[nodiscard]] std::optional<std::int32_t> input_in(const Cell& cell) const {
        return port_[cell.origin].kind == Origin::Kind::input ? std::optional(cell.origin) : std::nullopt;
    }

    /// Constants and whole numbers are equal by chance too often to count.
    static bool is_computed_real(const Flow& flow, const Cell& cell) {
        return cell.origin >= 0 && flow[cell.origin].real;
    }

    /// A store that only copies a value for which the original has no variable was meant to do more.
    [[nodiscard]] bool is_needless_copy(const Cell& stored) const {
        const Origin& store = port_[stored.origin];
        return !is_operation(port_, store.operands[0].at(stored.part)) &&
               std::ranges::none_of(original_.origins, [&](const Origin& each) {
                   return each.kind == Origin::Kind::store && like_.same(each.results, store.results);
               });
    }

    static bool is_store(const Flow& flow, const Cell& cell) {
        return cell.origin >= 0 && flow[cell.origin].kind == Origin::Kind::store;
    }

    /// Visits the way to each cell that is up to three operations behind the last of `way`.
    static void visit_operands(const Flow& flow, std::vector<Cell> way,
                               const std::function<void(const std::vector<Cell>&)>& visit) {
        constexpr std::size_t deepest = 3;
        way.back() = computed_cell(flow, way.back());
        if (way.size() > deepest || !is_operation(flow, way.back())) return;
        const std::vector<Cells> operands = operands_behind(flow, way.back());
        way.emplace_back();
        for (const Cells& operand : operands) {
            if (operand.size() > 1) continue;
            way.back() = operand[0];
            visit(way);
            visit_operands(flow, way, visit);
        }
    }

    /// The way to an operation that takes a value which the port has computed, and makes `result` of it.
    [[nodiscard]] std::optional<std::vector<Cell>> operation_on(const Cell& result, double value) const {
        std::optional<std::vector<Cell>> found;
        visit_operands(port_, {result}, [&](const std::vector<Cell>& way) {
            if (!found && is_operation(port_, computed_cell(port_, way.back())) &&
                like_.same(way.back().value, value))
                found.emplace(way.begin(), way.end() - 1);
        });
        return found;
    }

    /// Whether the port's value is one that the original goes on to work on.
    [[nodiscard]] bool lacks_operation(const CellPair& pair) const {
        if (!is_operation(original_, pair.original) || !original_[pair.original.origin].real) return false;
        const bool by_chance = pair.port.value == 0 || pair.port.value == 1;
        if (by_chance && is_operation(port_, pair.port) && like_.same_operation(pair)) return false;
        const int as_they_stand = like_.score(pair);
        bool found = false;
        for (const Cells& operand : operands_behind(original_, pair.original))
            for (const Cell& cell : operand)
                found = found || (is_computed_real(original_, cell) && like_.same({pair.port, cell}) &&
                                  like_.score({pair.port, cell}) + 5 > as_they_stand);
        visit_operands(original_, {pair.original}, [&](const std::vector<Cell>& way) {
            const CellPair other{pair.port, way.back()};
            found = found || (is_computed_real(original_, way.back()) && like_.same(other) &&
                              like_.score(other) + 2 > as_they_stand);
        });
        return found;
    }

    /// Whether both versions have both values, and the port takes the wrong component or the wrong variable.
    [[nodiscard]] bool picks_wrongly(const CellPair& stored) const {
        if (stored.port.origin < 0 || stored.original.origin < 0) return false;
        const Origin& ours = port_[stored.port.origin];
        const Origin& theirs = original_[stored.original.origin];
        if (like_.same(ours.results, theirs.results)) return true;
        if (ours.name.empty() || theirs.name.empty() || ours.name == theirs.name) return false;
        const auto has_elsewhere = [this](const Flow& flow, const Origin& value, const Origin& but) {
            return std::ranges::any_of(flow.origins, [&](const Origin& each) {
                return each.kind == value.kind && !each.name.empty() && each.name != but.name &&
                       like_.same(each.results, value.results);
            });
        };
        // Uniforms are only known where they are read, so the right one may be nowhere.
        if (ours.kind == Origin::Kind::outside) return has_elsewhere(original_, ours, theirs);
        return has_elsewhere(original_, ours, theirs) && has_elsewhere(port_, theirs, ours);
    }

    [[nodiscard]] std::optional<CellPair> differing_indices(const CellPair& pair) const {
        const auto indices = [](const Flow& flow, const Cell& cell) {
            const bool loads = cell.origin >= 0 && (flow[cell.origin].kind == Origin::Kind::load ||
                                                    flow[cell.origin].kind == Origin::Kind::outside);
            return loads ? flow[cell.origin].operands[1] : Cells();
        };
        const Cells ours = indices(port_, pair.port);
        const Cells theirs = indices(original_, pair.original);
        for (std::size_t i = 0; i < ours.size() && ours.size() == theirs.size(); ++i)
            if (ours[i].value != theirs[i].value) return CellPair{ours[i], theirs[i]};
        return std::nullopt;
    }

    [[nodiscard]] glsl::Id variable_loaded(std::int32_t load) {
        if (port_[load].instruction == nullptr || &port_.unit(load) != &port_.unit()) return 0;
        if (pointers_.empty()) pointers_ = glsl::trace_pointers(port_.unit().module);
        const auto found = pointers_.find(port_[load].instruction->operands.at(0));
        return found != pointers_.end() ? found->second.variable : 0;
    }

    /// A branch that went the other way before `time`, and so gave a variable, or a function's result, this
    /// store.
    [[nodiscard]] const Likeness::Fork* fork_before(glsl::Id variable, std::int32_t time,
                                                    const Cell& stored) const {
        const glsl::Instruction* const store =
            stored.origin >= 0 ? port_[stored.origin].instruction : nullptr;
        const Likeness::Fork* part_of_condition = nullptr;
        for (const Likeness::Fork& fork : forks_) {
            const std::int32_t when = fork.conditions.port.origin;
            if (when >= time || followed_.contains(&fork)) continue;
            if (fork.gives_value && part_of_condition == nullptr) part_of_condition = &fork;
            const bool holds_store =
                std::ranges::any_of(fork.code, [&](const glsl::Instruction& each) { return &each == store; });
            const bool skips_store = fork.variables.contains(variable) && stored.origin < when;
            if (!holds_store && !skips_store) {
                if (!fork.gives_value) part_of_condition = nullptr;
                continue;
            }
            if (!fork.inverse || skips_store || !has_like_in_original(stored))
                return part_of_condition ? part_of_condition : &fork;
        }
        return nullptr;
    }

    /// Whether the original ran a store that looks like this one of the port's.
    [[nodiscard]] bool has_like_in_original(const Cell& stored) const {
        constexpr int alike = 6;
        return std::ranges::any_of(original_.origins, [&](const Origin& each) {
            return each.kind == Origin::Kind::store && stored.part < each.results.size() &&
                   like_.score({stored, each.results[stored.part]}) >= alike;
        });
    }

    /// Whether the port's value is the original's in Vulkan's clip space.
    [[nodiscard]] bool is_converted(const CellPair& pair) const {
        if (pair.port.origin < 0 || pair.original.origin < 0) return false;
        const Cells& ours = port_[pair.port.origin].results;
        const Cells& theirs = original_[pair.original.origin].results;
        if (ours.size() != theirs.size() || ours.size() > 4) return false;
        const glsl::Instruction* const made_by = port_[pair.port.origin].instruction;
        if (ours.size() == 1)
            return made_by != nullptr && made_by->op == spv::OpFDiv &&
                   like_.same(ours[0].value, (theirs[0].value + 1) / 2);
        const double w = ours.size() == 4 ? theirs[3].value : 1;
        return like_.same(ours[0].value, theirs[0].value) &&
               like_.same(std::abs(ours[1].value), std::abs(theirs[1].value)) &&
               (ours.size() == 2 || like_.same(ours[2].value, theirs[2].value) ||
                like_.same(ours[2].value, (theirs[2].value + w) / 2)) &&
               (ours.size() < 4 || like_.same(ours[3].value, w));
    }

    /// A value that the scene converts for Vulkan is no fault: the line that takes it for OpenGL's is.
    void stop_at_conventions(Blame& found) const {
        std::vector<CellPair>& path = found.path;
        const auto converted = std::find_if(path.begin() + 1, path.end(),
                                            [this](const CellPair& pair) { return is_converted(pair); });
        const Origin& last = port_[path.back().port.origin];
        const bool is_declared = last.kind == Origin::Kind::input && !last.name.starts_with("gl_");
        if (converted != path.end())
            path.erase(converted, path.end());
        else if (last.kind == Origin::Kind::input && !is_declared)
            path.pop_back();
    }

    /// It gives the values of the variable that the blamed line sets, if there is one.
    [[nodiscard]] std::optional<Parting> described(Blame found) const {
        if (found.path.empty()) return std::nullopt;
        const CellPair cause = found.path.back();
        if (found.from_outside && found.path.size() > 1) stop_at_conventions(found);
        const Location where = port_.where(found.path.back().port.origin);
        const bool at_input = port_[found.path.back().port.origin].kind == Origin::Kind::input;
        std::optional<CellPair> shown;
        for (auto each = found.path.rbegin(); each != found.path.rend(); ++each) {
            if (shown && port_.where(each->port.origin) != where) break;
            if (each->original.origin < 0) continue;
            const Origin& origin = port_[each->port.origin];
            const bool names = origin.kind == Origin::Kind::branch ||
                               (origin.kind == Origin::Kind::store && !origin.name.empty());
            if (!shown || names) shown = *each;
            if (names || at_input) break;
        }
        if (!shown) return Parting{.where = where, .text = "the original has no such value"};

        const Origin& ours = port_[shown->port.origin];
        const Origin& theirs = original_[shown->original.origin];
        const bool whole = ours.results.size() == theirs.results.size() && ours.results.size() <= 4;
        Parting parting{.where = where,
                        .original_where = original_.where(shown->original.origin),
                        .name = ours.name,
                        .port = numbers_in(whole ? ours.results : Cells{shown->port}),
                        .original = numbers_in(whole ? theirs.results : Cells{shown->original})};
        parting.at_input = at_input;
        if (found.input)
            parting.input = port_[*found.input].name.substr(0, port_[*found.input].name.find('['));
        const bool is_condition =
            ours.kind == Origin::Kind::branch && ours.instruction->op == spv::OpBranchConditional;
        const auto text = [&](const std::vector<double>& numbers) {
            return is_condition ? std::string(numbers[0] != 0 ? "true" : "false") : numbers_text(numbers);
        };
        const bool is_part = !whole && (ours.results.size() > 1 || ours.name == "gl_Position");
        parting.text = fmt::format("{}{} is {}, and the original's {}{} is {}",
                                   is_part ? "a component of " : "", subject_of(ours), text(parting.port),
                                   theirs.name.empty() ? is_condition ? "condition" : "value" : theirs.name,
                                   line_text(parting.original_where), text(parting.original));
        if (found.constants)
            parting.text += fmt::format("; the port has {:.6g} for its {:.6g}", found.constants->port.value,
                                        found.constants->original.value);
        else if (found.from_outside && cause.port.origin != shown->port.origin)
            parting.text +=
                fmt::format("; the port's {} is not the original's", port_[cause.port.origin].name);
        return parting;
    }

    const Flow& port_;
    const Flow& original_;
    Likeness like_;
    std::vector<Likeness::Fork> forks_;
    std::vector<double> original_sizes_;
    glsl::Pointers pointers_;  ///< Of the port.

    std::vector<CellPair> path_;  ///< One with no original has no like there.
    std::set<const Likeness::Fork*> followed_;
    std::set<std::tuple<std::int32_t, std::uint32_t, std::int32_t>> visited_;
    std::size_t visits_ = 0;
};

}  // namespace

std::optional<Parting> find_parting(const Flow& port, const Flow& original, const WrongOutput& wrong) {
    const double off =
        std::abs(wrong.cells.port.value - wrong.wanted) / std::max(std::abs(wrong.wanted), 1.0);
    return PartingFinder(port, original, off / 4 < flow_rounding ? off / 4 : flow_rounding)
        .from_output(wrong);
}

std::optional<Parting> find_parting_of_ways(const Flow& port, const Flow& original) {
    return PartingFinder(port, original, flow_rounding).from_ways();
}

}  // namespace gsplay::inspection
