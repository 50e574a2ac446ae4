#include "app/catalogue.hpp"
