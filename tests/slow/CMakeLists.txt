# Inputs of several GiB. ctest does not know these tests: `make test-slow` runs them.

if(NOT TARGET hlopb-test-shell)
  return()
endif()

add_executable(test-slow big_module.c big_test.c extract_test.c)
target_link_libraries(test-slow PRIVATE hlopb-test-shell)
target_compile_definitions(test-slow PRIVATE HLOPB_COMMAND="$<TARGET_FILE:hlopb-cli>")
