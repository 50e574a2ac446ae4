#include <fmt/core.h>

#include "glsl/passes/passes.hpp"
#include "glsl/spirv/slots.hpp"

namespace gsplay::glsl {
namespace {

class OutputRecorder {
public:
    OutputRecorder(Spirv& module, bool changed_later)
        : module_(module),
          outputs_(slots_of(module, spv::StorageClassOutput)),
          free_location_(locations_used(outputs_)),
          changed_later_(changed_later) {
        for (Slot& output : outputs_)
            if (output.built_in) output.name = output_name(*output.built_in);
    }

    void add_scalars(const std::vector<Id>& scalars) {
        for (const Id scalar : scalars)
            record(scalar, scalar, no_member, describe(module_, module_.type_in(scalar)).words());
    }

    void add(const std::string& name) {
        for (const Slot& output : outputs_)
            for (const Leaf& leaf : output.leaves())
                if (leaf.name == name) return add_leaf(output, leaf);
        refuse("shader-link", {},
               fmt::format("'{}' is to be captured, but this shader has no such output", name));
    }

    void declare_buffer() {
        for (const Id variable : variables_) {
            module_.decorate(variable, spv::DecorationXfbBuffer, {0});
            module_.decorate(variable, spv::DecorationXfbStride, {bytes_});
        }
        module_.set_mode(spv::ExecutionModeXfb);
        module_.require(spv::CapabilityTransformFeedback);
    }

private:
    /// What holds an output's own decorations.
    [[nodiscard]] Id block_of(const Slot& output) const {
        return output.member == no_member ? output.variable : innermost_type(module_, output.variable).id;
    }

    void record(Id variable, Id decorated, int member, std::uint32_t words) {
        module_.decorate(decorated, spv::DecorationOffset, {bytes_}, member);
        variables_.insert(variable);
        bytes_ += words * 4;
    }

    /// Only a whole output can have an offset, and only one. Any other part is copied to an output of its
    /// own.
    void add_leaf(const Slot& output, const Leaf& leaf) {
        const auto words = static_cast<std::uint32_t>(leaf.value.words());
        const bool stays = !output.built_in || (output.built_in == spv::BuiltInPosition && !changed_later_);
        if (stays && leaf.indices.empty() &&
            !module_.decoration(block_of(output), spv::DecorationOffset, output.member))
            return record(output.variable, block_of(output), output.member, words);

        Id type = output.type.id;
        for (std::size_t i = output.blocks.size(); i < leaf.indices.size(); ++i)
            type = module_.part_of(type, leaf.indices[i]);
        const Id copy =
            module_.add_variable(type, spv::StorageClassOutput, fmt::format("captured{}", free_location_));
        module_.decorate(copy, spv::DecorationLocation, {free_location_});
        free_location_ += describe(module_, type).locations();
        before_outputs_are_taken(
            module_, [&](Code& code) { code.store({copy}, code.load(output.path(code, leaf.indices))); });
        record(copy, copy, no_member, words);
    }

    Spirv& module_;
    std::vector<Slot> outputs_;
    std::uint32_t free_location_;
    bool changed_later_;
    std::set<Id> variables_;
    std::uint32_t bytes_ = 0;
};

}  // namespace

void remove_feedback_layout(Spirv& module) {
    for (const spv::StorageClass storage : {spv::StorageClassInput, spv::StorageClassOutput}) {
        for (const Slot& slot : slots_of(module, storage)) {
            const Id block = innermost_type(module, slot.variable).id;
            for (const spv::Decoration which : {spv::DecorationStream, spv::DecorationXfbBuffer,
                                                spv::DecorationXfbStride, spv::DecorationOffset}) {
                module.undecorate(slot.variable, which);
                if (slot.member == no_member) continue;
                module.undecorate(block, which);
                module.undecorate(block, which, slot.member);
            }
        }
    }
    module.remove_mode(spv::ExecutionModeXfb);
    std::erase(module.capabilities, spv::CapabilityTransformFeedback);
}

void capture_outputs(Spirv& module, const std::vector<std::string>& names, const PackedOutputs& packed,
                     bool changed_later) {
    if (names.empty()) return;
    remove_feedback_layout(module);
    OutputRecorder recorder(module, changed_later);
    for (const std::string& name : names) {
        if (const auto scalars = packed.find(name); scalars != packed.end()) {
            recorder.add_scalars(scalars->second);
        } else {
            recorder.add(name);
        }
    }
    recorder.declare_buffer();
}

}  // namespace gsplay::glsl
