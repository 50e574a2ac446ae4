#include <algorithm>

#include "glsl/passes/passes.hpp"
#include "glsl/reflect/storage.hpp"
#include "glsl/spirv/code.hpp"

namespace gsplay::glsl {

void use_layer_extension(Spirv& module) {
    const std::size_t found = std::erase(module.capabilities, spv::CapabilityShaderLayer) +
                              std::erase(module.capabilities, spv::CapabilityShaderViewportIndex);
    if (found == 0) return;
    module.require(spv::CapabilityShaderViewportIndexLayerEXT);
    module.preamble.insert(module.preamble.begin(),
                           {spv::OpExtension, 0, 0, with_string({}, "SPV_EXT_shader_viewport_index_layer")});
}

void declare_storage_read_only(Spirv& module) {
    const auto move_to_storage = [&](Instruction& pointer) {
        pointer.type = module.intern(spv::OpTypePointer, 0,
                                     {spv::StorageClassStorageBuffer, module.definition(pointer.type)[1]});
    };
    const Pointers pointers = trace_pointers(module);
    for (auto& [id, variable] : module.variables) {
        if (!is_storage_block(module, id)) continue;
        module.decorate(id, spv::DecorationNonWritable);
        if (module.storage_of(id) == spv::StorageClassStorageBuffer) continue;
        module.version = std::max(module.version, spirv_version(1, 3));
        module.undecorate(module.type_in(id), spv::DecorationBufferBlock);
        module.decorate(module.type_in(id), spv::DecorationBlock);
        move_to_storage(variable);
        variable.operands.at(0) = spv::StorageClassStorageBuffer;
        for (Function& function : module.functions)
            for (Instruction& each : function.body)
                if (pointers.contains(each.id) && pointers.at(each.id).variable == id) move_to_storage(each);
    }
}

}  // namespace gsplay::glsl
