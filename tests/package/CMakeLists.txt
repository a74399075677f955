# The man pages and the build options. The consumers need the packages, so `.ci/run package` runs those.
if(TARGET hlopb-cli)
  add_test(NAME package.man_pages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/man-pages
    $<TARGET_FILE:hlopb-cli> $<TARGET_FILE:hlopb-gen>)
endif()

# Each folder of tests must leave out those that need the command when there is none.
add_test(NAME package.configures_without_tools COMMAND ${CMAKE_COMMAND}
  -S ${PROJECT_SOURCE_DIR} -B without-tools -G ${CMAKE_GENERATOR}
  -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
  "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}" -DHLOPB_BUILD_TESTS=ON -DHLOPB_BUILD_TOOLS=OFF)
