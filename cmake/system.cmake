# What differs between systems is in system/linux and system/windows, in files of the same names. Each file joins
# the library whose header it has the bodies for.
string(TOLOWER ${CMAKE_SYSTEM_NAME} system_name)
set(system_folder ${PROJECT_SOURCE_DIR}/system/${system_name})
if(NOT EXISTS ${system_folder})
    message(FATAL_ERROR "gsplay has no folder system/${system_name}. See \"Systems\" in docs/architecture.md.")
endif()
set(system_common_sources ${system_folder}/files.cpp ${system_folder}/machine.cpp)
set(system_gl_sources ${system_folder}/context.cpp)
file(GLOB system_app_sources CONFIGURE_DEPENDS ${system_folder}/*.cpp)
list(REMOVE_ITEM system_app_sources ${system_common_sources} ${system_gl_sources})

# Leaves out of a list of files those in the folder of another system.
function(keep_to_this_system list)
    set(others linux windows)
    list(REMOVE_ITEM others ${system_name})
    list(JOIN others "|" others)
    list(FILTER ${list} EXCLUDE REGEX "/(${others})/[^/]*$")
    set(${list} ${${list}} PARENT_SCOPE)
endfunction()
