
#include "glsl/passes/passes.hpp"
#include "glsl/spirv/code.hpp"

namespace gsplay::glsl {
namespace {

/// Divides x and y of a vector of that type by a sampler's size, and leaves the reference value and q alone.
Id divided_by_size(Code& code, Id vector, Id type, Id size) {
    if (code.module.length_of(type) > 2) {
        Operands parts(code.module.length_of(type) - 1, code.module.float_constant(1));
        parts[0] = size;
        size = code.value(spv::OpCompositeConstruct, type, parts);
    }
    return code.value(spv::OpFDiv, type, {vector, size});
}

void lower_lookup(Code& code, Instruction& user, const std::unordered_map<Id, Id>& types) {
    Spirv& module = code.module;
    Operands& operands = user.operands;
    if (user.op == spv::OpImageQuerySize) {
        user.op = spv::OpImageQuerySizeLod;
        operands.push_back(module.int_constant(0));
    } else if (user.op == spv::OpImageFetch) {
        if (operands.size() == 2) operands.push_back(0);
        operands[2] |= spv::ImageOperandsLodMask;
        operands.insert(operands.begin() + 3, module.int_constant(0));
    } else {
        const Id image = code.value(spv::OpImage, module.definition(types.at(user[0]))[0], {user[0]});
        const Id texels = code.value(spv::OpImageQuerySizeLod, module.vector_type(module.int_type(), 2),
                                     {image, module.int_constant(0)});
        const Id size = code.value(spv::OpConvertSToF, module.vector_type(module.float_type(), 2), {texels});
        operands[1] = divided_by_size(code, user[1], types.at(user[1]), size);
        const std::size_t mask = image_mask_operand(user.op);
        if (mask >= operands.size() || (user[mask] & spv::ImageOperandsGradMask) == 0) return;
        for (const std::size_t slope : {mask + 1, mask + 2})
            operands.at(slope) = divided_by_size(code, user[slope], types.at(user[slope]), size);
    }
}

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

    const std::unordered_map<Id, Id> type_of = types_of_values(module);
    edit_functions(module, [&](Code& code, Instruction& each) {
        const bool takes_image = image_mask_operand(each.op) != 0 || each.op == spv::OpImageQuerySize;
        if (takes_image && types.contains(type_of.at(each[0]))) lower_lookup(code, each, type_of);
    });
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
