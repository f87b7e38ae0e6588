subdir('cli')
command = executable('tilewright', 'cli/main.c', dependencies: command_parts, build_by_default: false)
