embedded_fragments = custom_target(
  output: 'fragments.inc',
  depfile: 'fragments.d',
  command: [find_program('embed.py'), meson.current_source_dir(), '@OUTPUT@', '@DEPFILE@'],
)
