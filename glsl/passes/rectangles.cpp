#include <algorithm>
#include <utility>

#include "glsl/passes/passes.hpp"
#include "glsl/spirv/code.hpp"

namespace gsplay::glsl {
namespace {

class RectangleLowering {
public:
    RectangleLowering(Spirv& module, std::set<Id> types) : module_(module), rectangles_(std::move(types)) {
        for (const Instruction& each : module.definitions()) type_of_[each.id] = each.type;
    }

    void lower(Function& function) {
        Code code{module_, function.body};
        for (Instruction& each : std::exchange(function.body, {})) {
            type_of_[each.id] = each.type;
            const bool takes_image = image_mask_operand(each.op) != 0 || each.op == spv::OpImageQuerySize;
            if (takes_image && rectangles_.contains(type_of_.at(each[0]))) rewrite(code, each);
            function.body.push_back(std::move(each));
        }
    }

private:
    void rewrite(Code& code, Instruction& user) {
        Operands& operands = user.operands;
        if (user.op == spv::OpImageQuerySize) {
            user.op = spv::OpImageQuerySizeLod;
            operands.push_back(module_.int_constant(0));
        } else if (user.op == spv::OpImageFetch) {
            if (operands.size() == 2) operands.push_back(0);
            operands[2] |= spv::ImageOperandsLodMask;
            operands.insert(operands.begin() + 3, module_.int_constant(0));
        } else {
            const Id size = size_of(code, user[0]);
            operands[1] = divided(code, user[1], size);
            const std::size_t mask = image_mask_operand(user.op);
            if (mask >= operands.size() || (user[mask] & spv::ImageOperandsGradMask) == 0) return;
            for (const std::size_t slope : {mask + 1, mask + 2})
                operands.at(slope) = divided(code, user[slope], size);
        }
    }

    Id size_of(Code& code, Id sampler) {
        const Id image = code.value(spv::OpImage, module_.definition(type_of_.at(sampler))[0], {sampler});
        const Id texels = code.value(spv::OpImageQuerySizeLod, module_.vector_type(module_.int_type(), 2),
                                     {image, module_.int_constant(0)});
        return code.value(spv::OpConvertSToF, module_.vector_type(module_.float_type(), 2), {texels});
    }

    /// Divides x and y, and leaves the reference value and q as they are.
    Id divided(Code& code, Id vector, Id size) {
        const Id type = type_of_.at(vector);
        if (module_.length_of(type) > 2) {
            Operands parts(module_.length_of(type) - 1, module_.float_constant(1));
            parts[0] = size;
            size = code.value(spv::OpCompositeConstruct, type, parts);
        }
        return code.value(spv::OpFDiv, type, {vector, size});
    }

    Spirv& module_;
    std::set<Id> rectangles_;
    std::map<Id, Id> type_of_;
};

}  // namespace

void lower_rectangles(Spirv& module) {
    std::set<Id> types;
    std::vector<Instruction> images;
    for (const Instruction& each : module.definitions()) {
        const bool is_image = each.op == spv::OpTypeImage && each[1] == spv::DimRect;
        if (is_image) images.push_back(each);
        if (is_image || (each.op == spv::OpTypeSampledImage && types.contains(each[0])))
            types.insert(each.id);
    }
    if (images.empty()) return;

    RectangleLowering lowering(module, types);
    for (Function& function : module.functions) lowering.lower(function);
    for (Instruction& image : images) {
        image.operands[1] = spv::Dim2D;
        module.redefine(image.id, image.operands);
    }
    // Two image types that have become one leave two samplers of it.
    for (const Instruction& each : std::vector(module.definitions()))
        if (each.op == spv::OpTypeSampledImage && module.defines(each.id))
            module.redefine(each.id, each.operands);
    std::erase(module.capabilities, spv::CapabilitySampledRect);
    module.require(spv::CapabilityImageQuery);
}

}  // namespace gsplay::glsl
