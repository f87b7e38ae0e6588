maths = cc.find_library('m', required: not is_windows)
examples = {}
foreach name : ['smallest', 'pinned', 'network']
  examples += {name: executable(name, name + '.c', dependencies: [tilewright_dep, maths])}
endforeach

standalone = executable('standalone', 'standalone.c', dependencies: [opencl, dependency('jansson')])
dumped_kernel = custom_target(
  output: 'matmul.json',
  command: [
    command, 'dump', '--json', '--shape', '300x200x100', '-o', '@OUTPUT@',
    '--config', 'stage_m=64,stage_n=64,planes=4,plane_dim=32,split_k=2,rhs.pack=on',
  ],
)
