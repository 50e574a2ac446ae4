#include "gl/context.hpp"
