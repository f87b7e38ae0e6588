subdir('cli')
command = executable('tilewright', 'cli/main.c', dependencies: command_parts, install: true)
install_man('cli/tilewright.1')
