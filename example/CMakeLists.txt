function(suri_example name)
  suri_own_program(${name} ${name}.cpp)
  foreach(device IN LISTS suri_devices)
    suri_test_on(${device} example.${name} ${name} ${ARGN})
  endforeach()
endfunction()

suri_example(vector_add)
suri_example(heat 64 200)
