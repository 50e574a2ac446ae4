#include "vk/glsl/compiler.hpp"
