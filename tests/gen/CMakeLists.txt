# The generator: its output for a schema of our own, its refusals, and the committed code.

set(schema ${CMAKE_CURRENT_SOURCE_DIR}/schema)
set(out ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(descriptors ${CMAKE_CURRENT_BINARY_DIR}/sample.desc)
add_custom_command(OUTPUT ${descriptors} VERBATIM
  COMMAND ${HLOPB_TEST_PROTOC} -I ${schema} --include_imports -o ${descriptors} sample/sample.proto
  DEPENDS ${schema}/sample/sample.proto ${schema}/sample/common.proto
          ${schema}/sample/sample_quick.proto)

# Generates the schema with the prefix NAME_, into generated/NAME.
function(generate_sample name)
  add_custom_command(OUTPUT ${out}/${name}/schema.c ${out}/${name}/schema.h VERBATIM
    COMMAND ${CMAKE_COMMAND} -E make_directory ${out}/${name}
    COMMAND hlopb-gen ${descriptors} --prefix ${name}_ --unity --out ${out}/${name} ${ARGN}
    # hlopb-gen leaves unchanged files alone, and schema.c includes those that did change.
    COMMAND ${CMAKE_COMMAND} -E touch ${out}/${name}/schema.c ${out}/${name}/schema.h
    DEPENDS hlopb-gen ${descriptors} ${schema}/lean.settings)
endfunction()
generate_sample(sample)
generate_sample(lean --settings ${schema}/lean.settings)

add_library(hlopb-test-sample STATIC ${out}/sample/schema.c ${out}/lean/schema.c)
hlopb_strict_target(hlopb-test-sample)
target_include_directories(hlopb-test-sample INTERFACE ${out})
target_compile_definitions(hlopb-test-sample INTERFACE HLOPB_SAMPLE_DESCRIPTORS="${descriptors}")
target_link_libraries(hlopb-test-sample PUBLIC hlopb::runtime)

hlopb_add_test(gen command_test.c sample_test.c sample_header.cc LIBS hlopb-test-sample)
target_compile_definitions(test-gen PRIVATE
  HLOPB_GEN="$<TARGET_FILE:hlopb-gen>" PROTOC="${HLOPB_TEST_PROTOC}")

add_test(NAME gen.committed_code_is_fresh
  COMMAND ${PROJECT_SOURCE_DIR}/tools/gen/regenerate $<TARGET_FILE:hlopb-gen> --check)
