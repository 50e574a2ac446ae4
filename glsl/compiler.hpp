#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/passes/options.hpp"
#include "glsl/reflect/compiled.hpp"

namespace gsplay::glsl {

/// Turns OpenGL GLSL into Vulkan SPIR-V, and reads ported programs. It needs no device, remembers recent
/// programs so that `compile` after `inspect` parses nothing again, and may be called from several threads.
class Compiler {
public:
    Compiler();
    ~Compiler();

    /// Reads shaders as this OpenGL driver does, from `DeviceInfo::driver` and `DeviceInfo::limits`.
    /// Constants such as `gl_MaxVertexAttribs` get its values.
    void set_opengl_driver(std::string_view version, const std::map<std::string, std::int64_t>& limits);

    /// An `Inspect`.
    std::optional<ProgramInterface> inspect(const ProgramSource& source, Diagnostics& diagnostics);
    /// Null after an error. `ProgramSource::captured` goes to transform feedback buffer 0, in a port too.
    std::shared_ptr<const Compiled> compile(const ProgramSource& source, const Options& options,
                                            Diagnostics& diagnostics);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// 22 for "4.5 (Core Profile) Mesa 22.3.6", and 0 for a driver that is not Mesa's.
int mesa_release(std::string_view version);

/// Compiles one of our own Vulkan GLSL 450 shaders. Throws `std::logic_error` if it does not compile.
std::vector<std::uint32_t> compile_own(Stage stage, const std::string& text);

}  // namespace gsplay::glsl
