# Imports LibTorch by path as dcts_torch. The wheel's own find_package(Torch) insists on a CUDA
# toolkit, even for a CPU build.
if(NOT EXISTS "${DCTS_TORCH}/lib/libtorch_cpu.so")
  message(FATAL_ERROR "DCTS_TORCH must be the torch directory of PyTorch's wheel or a conda prefix with LibTorch, "
                      "version 2.11 or later, got '${DCTS_TORCH}'. ./dev build sets it.")
endif()

add_library(dcts_torch INTERFACE)
target_include_directories(dcts_torch SYSTEM INTERFACE $<BUILD_INTERFACE:${DCTS_TORCH}/include>)
# at::parallel_for is inline OpenMP. It must share LibTorch's copy of the runtime, which in a conda
# prefix is LLVM's, linked as libgomp.so.1.
target_compile_options(dcts_torch INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fopenmp>)
set(torch_libraries ${DCTS_TORCH}/lib/libtorch_cpu.so ${DCTS_TORCH}/lib/libc10.so ${DCTS_TORCH}/lib/libgomp.so.1)

if(DCTS_CUDA)
  target_include_directories(dcts_torch SYSTEM INTERFACE "$<BUILD_INTERFACE:${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}>")
  file(GLOB runtime ${DCTS_TORCH}/../nvidia/*/lib/libcudart.so.* ${DCTS_TORCH}/../nvidia/*/lib/libcufft.so.*
       ${DCTS_TORCH}/../nvidia/*/lib/libnvrtc.so.*)
  if(NOT runtime)
    message(FATAL_ERROR "The wheel's CUDA libraries are not beside ${DCTS_TORCH}. Use ./dev build --cuda.")
  endif()
  list(APPEND torch_libraries ${DCTS_TORCH}/lib/libtorch_cuda.so ${DCTS_TORCH}/lib/libc10_cuda.so ${runtime})
  # NVRTC and cuDNN dlopen their own libraries by name. An executable's RPATH applies to that; a RUNPATH does not.
  target_link_options(dcts_torch INTERFACE LINKER:--disable-new-dtags)
endif()

foreach(library ${torch_libraries})
  cmake_path(GET library FILENAME name)
  target_link_libraries(dcts_torch INTERFACE $<BUILD_INTERFACE:${library}>
                                             $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/lib/dcts/${name}>)
endforeach()
