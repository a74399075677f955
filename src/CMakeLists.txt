# Every .c file in these folders is in the library, but for those that need more than the baseline.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(mimalloc_blocks|kernels_(sse|avx2|neon))\\.c$")
add_library(hlopb STATIC ${sources})
add_library(hlopb::hlopb ALIAS hlopb)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  target_sources(hlopb PRIVATE wire/kernels_sse.c wire/kernels_avx2.c)
  set_source_files_properties(wire/kernels_sse.c PROPERTIES COMPILE_OPTIONS -msse4.2)
  set_source_files_properties(wire/kernels_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  target_sources(hlopb PRIVATE wire/kernels_neon.c)
endif()

# Every program links the decoders. They are no faster at -O3, and a tenth larger.
get_target_property(decoders hlopb SOURCES)
list(FILTER decoders INCLUDE REGEX "/(generated/[^/]*|(decode|fast|kernels)[^/]*|draft|map|quick_rare|reader|share|visit_instructions)\\.c$")
set_property(SOURCE ${decoders} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
# By default GCC allocates registers loop by loop, and spills at the border of each rare path's loop.
set_property(SOURCE ${decoders} APPEND PROPERTY COMPILE_OPTIONS $<$<C_COMPILER_ID:GNU>:-fira-region=one>)

target_include_directories(hlopb
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(hlopb PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
# A section for each function and table lets the linker drop those that a program does not use.
target_compile_options(hlopb PRIVATE -ffunction-sections -fdata-sections)
hlopb_strict_target(hlopb)
hlopb_top_level_output(hlopb)

# What generated decoders are compiled with: they are made of the library's private inline steps.
add_library(hlopb_runtime INTERFACE)
add_library(hlopb::runtime ALIAS hlopb_runtime)
target_include_directories(hlopb_runtime INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(hlopb_runtime INTERFACE hlopb)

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
