# Runs the command after "--", and checks both its exit status and its output, which CTest cannot do at once.
#   OUTCOME  passes or fails
#   OUTPUT   a regular expression for standard output and error together
set(command "")
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(i RANGE ${last})
  if(in_command)
    string(REPLACE ";" "\\;" argument "${CMAKE_ARGV${i}}")
    list(APPEND command "${argument}")
  elseif("${CMAKE_ARGV${i}}" STREQUAL "--")
    set(in_command TRUE)
  endif()
endforeach()

execute_process(COMMAND ${command} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output
                ECHO_OUTPUT_VARIABLE ECHO_ERROR_VARIABLE)
string(REGEX REPLACE "[\r\n ]+" " " flat_output "${output}")
if(status EQUAL 0)
  set(outcome passes)
else()
  set(outcome fails)
endif()
if(NOT outcome STREQUAL OUTCOME OR NOT flat_output MATCHES "${OUTPUT}")
  message(FATAL_ERROR "Expected: ${OUTCOME}, printing \"${OUTPUT}\". Got status ${status}.")
endif()
