#include "glsl/reflect/stale_outputs.hpp"

#include <algorithm>

namespace gsplay::glsl {
namespace {

/// A bit for each column, element or component of an output.
using Parts = std::uint64_t;
constexpr Parts all_parts = ~Parts{0};

/// Follows which parts of one output may have gone unwritten since the last `EmitVertex`.
class StaleFlow {
public:
    StaleFlow(const Spirv& module, const Pointers& pointers, const Slot& output, Certainty certainty)
        : module_(module), pointers_(pointers), output_(output), likely_(certainty == Certainty::likely) {
        for (const Function& function : module.functions)
            for (const Instruction& each : function.body) ever_written_ |= rewritten_by(each);
        if (!likely_) ever_written_ = all_parts;
    }

    const Instruction* first_stale_emit() {
        leaving(module_.entry.function, 0);
        return stale_emit_;
    }

private:
    [[nodiscard]] Parts rewritten_by(const Instruction& instruction) const {
        for (const PointerUse& use : pointer_uses(instruction, pointers_)) {
            if (!use.writes || !output_.holds(module_, *use.path)) continue;
            const std::size_t depth = output_.member == no_member ? 0 : 1;
            if (output_.blocks.empty() && use.path->indices.size() == depth) return all_parts;
            if (!likely_) return 0;
            const auto part = module_.constant(use.path->indices[output_.blocks.empty() ? depth : 0]);
            return part && *part < 64 ? Parts{1} << *part : all_parts;
        }
        return 0;
    }

    /// What a function or a stretch of one writes, with what it calls.
    struct Writes {
        Parts once = 0;
        Parts twice = 0;
        bool emits = false;
    };

    Writes writes_until(const std::vector<Instruction>& body, std::size_t at, Id end) {
        Writes writes;
        for (; at < body.size() && !(body[at].op == spv::OpLabel && body[at].id == end); ++at) {
            Writes more{rewritten_by(body[at]), 0, body[at].op == spv::OpEmitVertex};
            if (body[at].op == spv::OpFunctionCall) {
                const Id callee = body[at][0];
                if (!writes_of_.contains(callee))
                    writes_of_.emplace(callee, writes_until(module_.function(callee).body, 0, 0));
                more = writes_of_[callee];
            }
            writes = {writes.once | more.once, writes.twice | more.twice | (writes.once & more.once),
                      writes.emits || more.emits};
        }
        return writes;
    }

    Parts step(const std::vector<Instruction>& body, std::size_t at, Parts stale) {
        const Instruction& each = body[at];
        if (each.op == spv::OpEmitVertex) {
            if (stale != 0 && stale_emit_ == nullptr) stale_emit_ = &each;
            return ever_written_;
        }
        if (each.op == spv::OpFunctionCall) return leaving(each[0], stale) & ~rewritten_by(each);
        if (likely_ && stale != 0 && (each.op == spv::OpLoopMerge || each.op == spv::OpSelectionMerge)) {
            const Writes writes = writes_until(body, at, each[0]);
            if (!writes.emits) return stale & ~(each.op == spv::OpLoopMerge ? writes.once : writes.twice);
        }
        return stale & ~rewritten_by(each);
    }

    /// The parts that may be stale when a function returns.
    Parts leaving(Id function, Parts entering) {
        if (const auto known = leaving_.find({function, entering}); known != leaving_.end())
            return known->second;
        const std::vector<Instruction>& body = module_.function(function).body;
        std::map<Id, std::size_t> labels;
        for (std::size_t i = 0; i < body.size(); ++i)
            if (body[i].op == spv::OpLabel) labels[body[i].id] = i;

        Parts returned = 0;
        std::map<std::size_t, Parts> at_block{{0, entering}};
        for (std::set<std::size_t> waiting{0}; !waiting.empty();) {
            std::size_t at = waiting.extract(waiting.begin()).value();
            Parts stale = at_block[at];
            for (; at + 1 < body.size() &&
                   (body[at + 1].op != spv::OpLabel || body[at].op == spv::OpFunctionParameter);
                 ++at)
                stale = step(body, at, stale);
            if (body.at(at).op == spv::OpReturn || body[at].op == spv::OpReturnValue) returned |= stale;
            for (const Id target : branch_targets(body[at])) {
                const auto [known, added] = at_block.emplace(labels.at(target), stale);
                if (added || (stale & ~known->second) != 0) waiting.insert(known->first);
                known->second |= stale;
            }
        }
        return leaving_[{function, entering}] = returned;
    }

    const Spirv& module_;
    const Pointers& pointers_;
    const Slot& output_;
    bool likely_;
    Parts ever_written_ = 0;
    const Instruction* stale_emit_ = nullptr;
    std::map<std::pair<Id, Parts>, Parts> leaving_;
    std::map<Id, Writes> writes_of_;
};

}  // namespace

std::vector<StaleOutput> stale_outputs(const Spirv& module, Certainty certainty) {
    const Pointers pointers = trace_pointers(module);
    std::vector<StaleOutput> found;
    for (const Slot& output : slots_of(module, spv::StorageClassOutput)) {
        if (!output.written) continue;
        if (const Instruction* emit = StaleFlow(module, pointers, output, certainty).first_stale_emit())
            found.push_back({output, *emit});
    }
    return found;
}

}  // namespace gsplay::glsl
