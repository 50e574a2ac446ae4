#include "gl/context.hpp"

#include <glad/gl.h>

#include <future>

#include "common/base/system.hpp"
#include "gl/device.hpp"

namespace gsplay::gl {

std::optional<DeviceInfo> headless_device(const DeviceOptions& options) {
    const auto ask = [&options] {
        const HeadlessContext context(options);
        return describe_device();
    };
    try {
        return std::async(std::launch::async, ask).get();
    } catch (const MachineError&) {
        return std::nullopt;
    }
}

void load_functions(Procedure (*find)(const char*)) {
    if (gladLoadGL(find) < GLAD_MAKE_VERSION(3, 3))
        throw MachineError("the OpenGL driver is older than 3.3. " +
                           system::how_to_get(system::Need::opengl_driver));
}

}  // namespace gsplay::gl
