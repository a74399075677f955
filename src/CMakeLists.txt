# Every .c file in these folders is in the library, but for those that need more than the baseline.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER sources EXCLUDE REGEX "^io/|/(mimalloc_blocks|kernels_(sse|avx[0-9]+|neon))\\.c$")
hlopb_add_library(hlopb hlopb ${sources})

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  target_sources(hlopb PRIVATE wire/kernels_sse.c wire/kernels_avx2.c)
  set_source_files_properties(wire/kernels_sse.c PROPERTIES COMPILE_OPTIONS -msse4.2)
  set_source_files_properties(wire/kernels_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  target_sources(hlopb PRIVATE wire/kernels_neon.c)
endif()

# Every program links the decoders. They are no faster at -O3, and a tenth larger.
get_target_property(decoders hlopb SOURCES)
list(FILTER decoders INCLUDE REGEX "/(generated/[^/]*|(decode|fast|kernels)[^/]*|draft|map|reader|share|visit_instructions)\\.c$")
set_property(SOURCE ${decoders} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
# By default GCC allocates registers loop by loop, and spills at the border of each rare path's loop.
# It also moves work from such paths up to the straight one.
set_property(SOURCE ${decoders} APPEND PROPERTY COMPILE_OPTIONS
  "$<$<C_COMPILER_ID:GNU>:-fira-region=one;-fno-tree-pre;-fno-code-hoisting>")

# Threads are in libc itself only from glibc 2.34 on.
target_link_libraries(hlopb PRIVATE pthread)

hlopb_precompile(hlopb)
get_target_property(others hlopb SOURCES)
list(FILTER others EXCLUDE REGEX "^(hlo|detect)/")
set_property(SOURCE ${others} ${decoders} PROPERTY SKIP_PRECOMPILE_HEADERS ON)

# What generated decoders are compiled with: they are made of the library's private inline steps.
add_library(hlopb_runtime INTERFACE)
add_library(hlopb::runtime ALIAS hlopb_runtime)
target_include_directories(hlopb_runtime INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(hlopb_runtime INTERFACE hlopb)

# For our own programs and libraries, which may call what the library does not export. Beside a
# shared library, they take that from an archive of the same objects.
add_library(hlopb_private INTERFACE)
target_link_libraries(hlopb_private INTERFACE hlopb_runtime)
if(BUILD_SHARED_LIBS)
  add_library(hlopb_hidden STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:hlopb>)
  set_target_properties(hlopb_hidden PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(hlopb_private INTERFACE $<TARGET_LINKER_FILE:hlopb> hlopb_hidden)
endif()

find_path(MIMALLOC_INCLUDE_DIR mimalloc.h)
find_library(MIMALLOC_LIBRARY mimalloc)
if(MIMALLOC_INCLUDE_DIR AND MIMALLOC_LIBRARY)
  add_library(hlopb_mimalloc STATIC EXCLUDE_FROM_ALL arena/mimalloc_blocks.c)
  add_library(hlopb::mimalloc ALIAS hlopb_mimalloc)
  target_include_directories(hlopb_mimalloc SYSTEM PRIVATE ${MIMALLOC_INCLUDE_DIR})
  target_link_libraries(hlopb_mimalloc PUBLIC hlopb PRIVATE $<BUILD_INTERFACE:${MIMALLOC_LIBRARY}>)
  set_target_properties(hlopb_mimalloc PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  hlopb_strict_target(hlopb_mimalloc)
  hlopb_top_level_output(hlopb_mimalloc)
endif()

add_subdirectory(io)
