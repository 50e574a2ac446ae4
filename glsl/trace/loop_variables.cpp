#include "glsl/trace/loop_variables.hpp"

#include <algorithm>

namespace gsplay::glsl::checks {
namespace {

/// Whether the body of the loop on line `first` declares a name with no value, by line `last`.
bool body_declares(const Tokens& tokens, int first, int last, const std::string& name) {
    auto token = std::ranges::lower_bound(tokens, first, {}, &Token::line);
    const auto skip_to = [&](std::string_view words) {
        while (token != tokens.end() && token->line <= last && !is_among(token->text, words)) ++token;
    };
    skip_to("for while");
    skip_to("{");
    bool in_declaration = false;
    for (int depth = 0; tokens.end() - token > 2 && token[1].line <= last; ++token) {
        depth += is_among(token->text, "( [") ? 1 : is_among(token->text, ") ]") ? -1 : 0;
        const bool is_type =
            token->is_name() && token[1].is_name() && !is_among(token->text, "return else do case");
        in_declaration = is_type || (in_declaration && !token->is(";"));
        if (in_declaration && depth == 0 && (is_type || token->is(",")) && token[1].is(name))
            return is_among(token[2].text, "; , [");
    }
    return false;
}

struct LoopsAround {
    const Instruction* first_use = nullptr;
    std::vector<const Instruction*> loops{};  ///< Those that hold every use, the outermost first.
};

std::map<Id, LoopsAround> loops_around_uses(const Function& function, const StageFacts& facts,
                                            const Taint& taint) {
    std::map<Id, LoopsAround> all;
    std::vector<const Instruction*> open;
    for (const Instruction& each : function.body) {
        if (each.op == spv::OpVariable && taint.has(each.id, Taint::unwritten)) all[each.id];
        if (each.op == spv::OpLoopMerge) open.push_back(&each);
        if (each.op == spv::OpLabel)
            std::erase_if(open, [&](const Instruction* loop) { return (*loop)[0] == each.id; });
        for (const PointerUse& use :
             all.empty() ? std::vector<PointerUse>() : pointer_uses(each, facts.pointers)) {
            const auto found = all.find(use.path->variable);
            if (found == all.end()) continue;
            if (found->second.first_use == nullptr) found->second = {&each, open};
            std::erase_if(found->second.loops,
                          [&](const Instruction* loop) { return std::ranges::count(open, loop) == 0; });
        }
    }
    return all;
}

}  // namespace

std::multimap<Id, Id> variables_of_laps(const Unit& unit, const StageFacts& facts, const Taint& taint) {
    std::multimap<Id, Id> variables;
    std::map<std::size_t, Tokens> tokens;
    for (const Function& function : unit.module.functions) {
        for (const auto& [variable, around] : loops_around_uses(function, facts, taint)) {
            for (const Instruction* const loop : around.loops) {
                if (loop->file >= unit.text->files.size()) continue;
                if (!tokens.contains(loop->file))
                    tokens[loop->file] = tokenise(unit.text->files[loop->file].text);
                if (body_declares(tokens[loop->file], loop->line, around.first_use->line,
                                  unit.module.name(variable)))
                    variables.emplace((*loop)[0], variable);
            }
        }
    }
    return variables;
}

}  // namespace gsplay::glsl::checks
