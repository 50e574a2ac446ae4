#pragma once

#include "common/scene/planning/plan_builder.hpp"

namespace gsplay::planning {

/// What a feedback buffer holds, which the draws that capture into it decide.
struct BufferLayout {
    struct Field {
        std::string name;
        ValueType type{};
        int offset = 0;  ///< In words.
        bool operator==(const Field&) const = default;
    };
    std::vector<Field> fields{};
    int stride = 0;
    Primitive primitive = Primitive::points;
    std::optional<std::size_t> first_capture{};  ///< Index in `Description::draws`.

    [[nodiscard]] std::vector<std::string> names() const;
};

/// Fills `Plan::buffers`, with a layout for each. `programs` has one for each of the scene's draws. Throws
/// `Refusal`.
std::vector<BufferLayout> lay_out_buffers(PlanBuilder& builder,
                                          const std::vector<const KnownProgram*>& programs);

}  // namespace gsplay::planning
