#pragma once

#include "glsl/compiler.hpp"
#include "tools/port/animation.hpp"

namespace gsplay::port {

/// A uniform block as a C++ struct with the same layout, and one variable of it that draw after draw fills.
class BlockSource {
public:
    /// Throws `Refusal` for a layout that glm's types cannot have.
    BlockSource(const glsl::BlockLayout& block, std::string variable);

    /// Adds the assignments that give the variable a draw's values, for those that it does not hold already.
    void fill(const Plan& plan, const Bindings& bindings, Animation& animation,
              std::vector<std::string>& statements);

    std::string variable;
    std::string type;
    std::string definition;

private:
    struct Member {
        glsl::MemberLayout layout;
        std::string name;
        bool padded = false;
        std::vector<std::string> values{};  ///< What each element was last given.
    };
    std::vector<Member> members_;
};

}  // namespace gsplay::port
