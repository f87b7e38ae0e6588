# Another project. check.sh adds examples/smallest.c and a wrap file.
project('user', 'c', 'cpp')
tilewright = dependency('tilewright', allow_fallback: true)
executable('from-c', 'smallest.c', dependencies: tilewright)
executable('from-cpp', 'main.cpp', dependencies: tilewright)
