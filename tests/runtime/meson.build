spy_link_args = []
foreach function : [
  'malloc', 'calloc', 'realloc', 'free',
  'clBuildProgram', 'clCreateBuffer', 'clCreateCommandQueue', 'clCreateContext', 'clCreateKernel',
  'clCreateProgramWithBinary', 'clCreateProgramWithSource', 'clEnqueueMarkerWithWaitList',
  'clEnqueueNDRangeKernel', 'clEnqueueReadBuffer', 'clEnqueueWriteBuffer', 'clFinish', 'clFlush',
  'clGetCommandQueueInfo', 'clGetContextInfo', 'clGetDeviceInfo', 'clGetEventInfo',
  'clGetMemObjectInfo', 'clGetPlatformInfo', 'clGetProgramInfo', 'clReleaseCommandQueue',
  'clReleaseContext', 'clReleaseEvent', 'clReleaseKernel', 'clReleaseMemObject',
  'clReleaseProgram', 'clRetainCommandQueue', 'clRetainContext', 'clRetainEvent', 'clSetKernelArg',
  'clWaitForEvents',
]
  spy_link_args += '-Wl,--wrap=' + function
endforeach

spy = declare_dependency(
  link_whole: static_library('test-spy', 'fixture.c', 'spy.c', dependencies: test_dependencies),
  link_args: spy_link_args,
)
