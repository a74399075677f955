hlopb_add_test(messages SHARED
  accessors_test.c corpus_test.c errors_test.c fast_path_test.c limits_test.c memory_test.c
  quick_runs_test.c quick_test.c random_test.c reflect_test.c rules_test.c sharing_test.c
  threads_test.c)

# Every public header compiles alone, as C11 and as C++17, and C++ can link against them.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
  ${PROJECT_SOURCE_DIR}/include/hlopb/*.h)
set(sources)
foreach(header ${headers})
  foreach(language c cc)
    list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/${header}.${language})
    file(CONFIGURE OUTPUT ${header}.${language} CONTENT "#include <${header}>\n")
  endforeach()
endforeach()
add_executable(test-headers headers_test.cc ${sources})
set_target_properties(test-headers PROPERTIES
  C_STANDARD 11 C_EXTENSIONS OFF CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_compile_options(test-headers PRIVATE -Wall -Wextra -Wconversion -Wpedantic -Werror)
target_link_libraries(test-headers PRIVATE hlopb::hlopb)
add_test(NAME headers COMMAND test-headers)
