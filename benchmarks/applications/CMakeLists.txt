add_executable(applications main.cpp)
target_link_libraries(applications PRIVATE suri::headers)
suri_own_warnings(applications)

# side(<name> <source> [DEFINITIONS ...] LIBRARIES ...) builds one library's version of all kernels.
function(side name source)
  cmake_parse_arguments(PARSE_ARGV 2 side "" "" "DEFINITIONS;LIBRARIES")
  add_library(side_${name} OBJECT ${source})
  target_compile_definitions(side_${name} PRIVATE BENCH_SIDE=${name} ${side_DEFINITIONS})
  target_link_libraries(side_${name} PRIVATE ${side_LIBRARIES})
  target_link_libraries(applications PRIVATE side_${name})
  suri_kernel_sources(side_${name})
endfunction()

# suri gets no flag but those of its own target.
side(as_written side_suri.cpp DEFINITIONS BENCH_SURI LIBRARIES suri::suri)
side(as_simd side_suri.cpp DEFINITIONS BENCH_SURI BENCH_SIMD LIBRARIES suri::suri)
suri_own_warnings(side_as_written)
suri_own_warnings(side_as_simd)

side(openmp side_openmp.cpp LIBRARIES fair_peer)
side(openmp_inner side_openmp.cpp DEFINITIONS BENCH_INNER_SIMD LIBRARIES fair_peer)

set(missing "")
if(Kokkos_FOUND)
  side(kokkos side_kokkos.cpp LIBRARIES fair_peer Kokkos::kokkos)
  side(kokkos_inner side_kokkos.cpp DEFINITIONS BENCH_INNER_SIMD LIBRARIES fair_peer Kokkos::kokkos)
else()
  list(APPEND missing Kokkos)
endif()

if(hwy_FOUND)
  side(highway side_highway.cpp DEFINITIONS HWY_COMPILE_ONLY_STATIC LIBRARIES fair_peer hwy::hwy)
else()
  list(APPEND missing Highway)
endif()

# Intel's compiler builds its side as a shared library, which signs up with the program when it is loaded.
find_program(SYCL_COMPILER icpx)
if(SYCL_COMPILER)
  set(library ${CMAKE_CURRENT_BINARY_DIR}/libside_sycl.so)
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
  add_custom_command(OUTPUT ${library} DEPENDS side_sycl.cpp DEPFILE ${library}.d
    COMMAND ${SYCL_COMPILER} -fsycl -std=c++20 -O3 -fp-model=precise -fno-math-errno ${flags} -shared -fPIC -DBENCH_SIDE=with_sycl
            -I${PROJECT_SOURCE_DIR}/include -MD -MF ${library}.d -MT ${library} ${CMAKE_CURRENT_SOURCE_DIR}/side_sycl.cpp -o ${library})
  add_custom_target(side_sycl DEPENDS ${library})
  add_dependencies(applications side_sycl)
  target_link_libraries(applications PRIVATE -Wl,--no-as-needed,--allow-shlib-undefined ${library})
else()
  list(APPEND missing SYCL)
endif()

bench_name_missing_peers(applications ${missing})

# Checks that all sides agree. It says nothing about speed.
suri_test_on(threads benchmark.applications applications --percent 3 --rounds 1)
