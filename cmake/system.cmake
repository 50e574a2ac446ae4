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

# Where the examples go, and where they are looked for last, beside the program. Windows has one folder for all.
if(WIN32)
    set(CMAKE_INSTALL_BINDIR .)
    set(data_folder .)
    set(data_from_bin .)
    set(last_data_folder .)
else()
    set(data_folder ${CMAKE_INSTALL_DATADIR}/gsplay)
    file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/gsplay)
    set(last_data_folder ${PROJECT_SOURCE_DIR})
endif()

# Gives a program UTF-8 names, and the stack that it has on Linux, for which the limits on nesting are made.
function(equip_program target)
    if(WIN32)
        target_sources(${target} PRIVATE ${system_folder}/gsplay.rc)
        set_source_files_properties(${system_folder}/gsplay.rc PROPERTIES OBJECT_DEPENDS ${system_folder}/gsplay.manifest
                                    INCLUDE_DIRECTORIES ${system_folder})
        target_link_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>)
    endif()
    if(MINGW)
        target_sources(${target} PRIVATE ${system_folder}/utf8_paths.c)
        target_link_options(${target} PRIVATE LINKER:--wrap=mbrtowc)
    endif()
endfunction()
if(WIN32)
    enable_language(RC)
endif()
