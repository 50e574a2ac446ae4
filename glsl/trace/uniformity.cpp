#include "glsl/trace/uniformity.hpp"

#include <algorithm>

namespace gsplay::glsl::checks {
namespace {

/// For each id, those that vary if it does. A function stands for what it returns.
using Dependents = std::multimap<Id, Id>;

/// A branch's condition decides what it leaves in the variables that outlive it, and what is returned.
void add_branch_dependents(const Function& function, std::size_t merge, const Pointers& pointers,
                           const std::map<Id, std::pair<std::size_t, std::size_t>>& lives, Dependents& all) {
    const std::vector<Instruction>& body = function.body;
    const Id condition = body.at(merge + 1)[0];
    std::size_t end = merge;
    while (end < body.size() && !(body[end].op == spv::OpLabel && body[end].id == body[merge][0])) ++end;
    for (std::size_t at = merge; at < end; ++at) {
        if (body[at].op == spv::OpReturnValue) all.emplace(condition, function.head.id);
        for (const PointerUse& use : pointer_uses(body[at], pointers)) {
            const auto life = lives.find(use.path->variable);
            if (use.writes &&
                (life == lives.end() || life->second.first < merge || life->second.second > end))
                all.emplace(condition, use.path->variable);
        }
    }
    for (++end; end < body.size() && body[end].op == spv::OpPhi; ++end) all.emplace(condition, body[end].id);
}

void add_dependents(const Spirv& module, const Function& function, const Pointers& pointers,
                    Dependents& all) {
    const std::vector<Instruction>& body = function.body;
    std::map<Id, std::pair<std::size_t, std::size_t>> lives;  // The first and last use of each local.
    for (std::size_t at = 0; at < body.size(); ++at) {
        const Instruction& each = body[at];
        if (each.op == spv::OpVariable) lives[each.id] = {body.size(), 0};
        for (std::size_t i = 0; i < each.operands.size() && each.id != 0; ++i)
            if (!is_literal_operand(each, i)) all.emplace(each[i], each.id);
        if (each.op == spv::OpReturnValue) all.emplace(each[0], function.head.id);
        for (std::size_t i = 1; each.op == spv::OpFunctionCall && i < each.operands.size(); ++i) {
            const Id parameter = module.function(each[0]).body.at(i - 1).id;
            all.emplace(each[i], parameter);
            if (pointers.contains(each[i])) all.emplace(parameter, each[i]);
        }
        for (const PointerUse& use : pointer_uses(each, pointers)) {
            if (each.op == spv::OpStore) all.emplace(each[1], use.path->variable);
            if (const auto life = lives.find(use.path->variable); life != lives.end())
                life->second = {std::min(life->second.first, at), at};
        }
    }
    for (std::size_t at = 0; at < body.size(); ++at)
        if (body[at].op == spv::OpSelectionMerge) add_branch_dependents(function, at, pointers, lives, all);
}

}  // namespace

std::set<Id> perhaps_varying(const Spirv& module, const Pointers& pointers) {
    Dependents dependents;
    for (const Function& function : module.functions) add_dependents(module, function, pointers, dependents);
    std::vector<Id> waiting = module.variables_in(spv::StorageClassInput);
    std::set<Id> varying(waiting.begin(), waiting.end());
    while (!waiting.empty()) {
        const auto [first, last] = dependents.equal_range(waiting.back());
        waiting.pop_back();
        for (auto each = first; each != last; ++each)
            if (varying.insert(each->second).second) waiting.push_back(each->second);
    }
    return varying;
}

}  // namespace gsplay::glsl::checks
