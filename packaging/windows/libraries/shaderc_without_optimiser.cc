// gsplay asks shaderc only to compile. Its way to SPIRV-Tools would link every pass of the optimiser, which would
// double the time that the libraries take to build.
#include "libshaderc_util/spirv_tools_wrapper.h"

namespace shaderc_util {

static bool left_out(std::string* errors) {
    *errors = "this shaderc was built without SPIRV-Tools";
    return false;
}

bool SpirvToolsAssemble(Compiler::TargetEnv, Compiler::TargetEnvVersion, const string_piece, spv_binary*,
                        std::string* errors) {
    return left_out(errors);
}

bool SpirvToolsDisassemble(Compiler::TargetEnv, Compiler::TargetEnvVersion, const std::vector<uint32_t>&,
                           std::string* errors) {
    return left_out(errors);
}

bool SpirvToolsOptimize(Compiler::TargetEnv, Compiler::TargetEnvVersion, const std::vector<PassId>& passes,
                        std::vector<uint32_t>*, std::string* errors) {
    for (const PassId pass : passes)
        if (pass != PassId::kNullPass) return left_out(errors);
    return true;
}

}  // namespace shaderc_util
