# The OpenGL loader, generated from the registry that glad carries. All past 3.3 core is optional.
find_program(GLAD_PROGRAM glad REQUIRED)
set(glad_dir ${PROJECT_BINARY_DIR}/glad)
set(glad_extensions
    GL_KHR_debug GL_ARB_tessellation_shader GL_ARB_gpu_shader_fp64 GL_ARB_texture_cube_map_array
    GL_ARB_program_interface_query GL_EXT_memory_object
    GL_ARB_viewport_array GL_ARB_clip_control GL_ARB_draw_buffers_blend)
list(APPEND glad_extensions GL_EXT_texture_filter_anisotropic GL_EXT_texture_compression_s3tc GL_EXT_texture_sRGB)
list(APPEND glad_extensions GL_MESA_framebuffer_flip_y GL_ARB_framebuffer_no_attachments)
list(JOIN glad_extensions "," glad_extensions)
add_custom_command(
    OUTPUT ${glad_dir}/src/gl.c
    COMMAND ${GLAD_PROGRAM} --quiet --reproducible --api gl:core=3.3
            --extensions ${glad_extensions} --out-path ${glad_dir} c
    COMMENT "Generating the OpenGL loader" VERBATIM)
add_library(glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_dir}/include)
