#include <gtest/gtest.h>

#include "gl/log.hpp"

namespace gsplay::gl {
namespace {

const ShaderSource logged_shader{
    Stage::fragment, "a.frag", "// tint\nfirst\nin vec3 tint;\n", {}, {{1, "a.frag", 1}, {3, "lib.glsl", 7}}};

TEST(DriverLog, EachVendorsFormLeadsToTheUsersLine) {
    for (const char* log :
         {"0:2(1): warning: unused\n0:3(9): error: bad thing\n0:4(1): error: echo\n",
          "0(3) : error C1008: bad thing\r\n", "ERROR: 0:3: bad thing\nERROR: 1 compilation errors.",
          "0:3(1): preprocessor error: bad thing"}) {
        const Diagnostic found = read_compile_log(log, logged_shader);
        EXPECT_EQ(found.where, (Location{"lib.glsl", 7, "in vec3 tint;"})) << log;
        EXPECT_EQ(found.cause, "bad thing") << log;
    }
}

TEST(DriverLog, AnUnknownFormIsKeptWhole) {
    const Diagnostic found = read_compile_log("it went\nwrong\n", logged_shader);
    EXPECT_EQ(found.where, Location{"a.frag"});
    EXPECT_EQ(found.cause, "it went\nwrong");
}

TEST(DriverLog, ALinkErrorStandsAtTheNameThatItQuotesInTheLastStageThatItNames) {
    const ProgramSource program{{{Stage::vertex, "a.vert", "out vec4 tint;"}, logged_shader}};
    const Diagnostic found = read_link_log(
        "error: vertex shader output `tint' declared as type `vec4', but fragment shader input declared as "
        "type `vec3'",
        program);
    EXPECT_EQ(found.id, "shader-link");
    EXPECT_EQ(found.where, (Location{"lib.glsl", 7, "in vec3 tint;"}));
}

}  // namespace
}  // namespace gsplay::gl
