# What must hold of every operation at once: see docs/security.md.

find_package(Threads REQUIRED)
set(sources operations.c allocation_test.c growth_test.c null_test.c ratio_test.c stack_test.c)
set(libraries Threads::Threads)
if(TARGET hlopb-test-shell)
  list(APPEND sources command_test.c)
  list(APPEND libraries hlopb-test-shell)
endif()
hlopb_add_test(safety ${sources} LIBS ${libraries})
target_compile_definitions(test-safety PRIVATE
  HLOPB_TEST_CASES="${PROJECT_SOURCE_DIR}/tests/hlo_text/cases")

# A plain program with no C++ in it, so that the `tsan` preset has little to build.
add_executable(test-threads threads.c operations.c)
target_link_libraries(test-threads PRIVATE hlopb-test-core Threads::Threads)
add_test(NAME safety.threads COMMAND test-threads)
