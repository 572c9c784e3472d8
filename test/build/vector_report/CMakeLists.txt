# scripts/suri-vector-report gives each kernel its own verdict, and keeps the compiler's exit status.
find_program(SURI_PYTHON python3)
if(NOT SURI_PYTHON OR NOT CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|Clang)$")
  return()
endif()

set(report ${SURI_PYTHON} ${PROJECT_SOURCE_DIR}/scripts/suri-vector-report)
set(compile ${CMAKE_CXX_COMPILER} -std=c++20 -I${PROJECT_SOURCE_DIR}/include -c ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cpp)

# Only the start of a line has a colon and a number, so no further line can hide in a reason.
set(line "[^:]*kernels.cpp")
string(CONCAT verdicts "^${line}:9: vectorised ${line}:10: not vectorised: ${line}:14: not vectorised: "
                       "${line}:15: vectorised ${line}:19: not vectorised: [^:]+$")
suri_expect(vector_report.verdicts passes "${verdicts}" ${report} ${compile} -O2 -o optimised.o)
suri_expect(vector_report.unoptimised passes "no report: compile with -O2" ${report} ${compile} -o unoptimised.o)
suri_expect(vector_report.compile_error fails "missing.hpp.*no report" ${report} ${compile} -O2 -include missing.hpp)
suri_expect(vector_report.no_command fails "Usage" ${report})
