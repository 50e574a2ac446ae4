# The OpenGL and EGL loader, generated from the registry that glad carries. All past 3.3 core is optional.
find_program(GLAD_PROGRAM glad REQUIRED)
set(glad_dir ${PROJECT_BINARY_DIR}/glad)
set(glad_extensions
    GL_KHR_debug GL_ARB_tessellation_shader GL_ARB_gpu_shader_fp64 GL_ARB_texture_cube_map_array
    GL_EXT_memory_object EGL_EXT_device_enumeration EGL_EXT_device_query EGL_EXT_platform_base
    EGL_EXT_platform_device EGL_MESA_platform_surfaceless EGL_KHR_create_context)
list(JOIN glad_extensions "," glad_extensions)
add_custom_command(
    OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/src/egl.c
    COMMAND ${GLAD_PROGRAM} --quiet --reproducible --api gl:core=3.3,egl=1.5
            --extensions ${glad_extensions} --out-path ${glad_dir} c --loader
    COMMENT "Generating the OpenGL loader" VERBATIM)
add_library(glad STATIC ${glad_dir}/src/gl.c ${glad_dir}/src/egl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_dir}/include)
target_link_libraries(glad PUBLIC ${CMAKE_DL_LIBS})
