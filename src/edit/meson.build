cli_sources += files('drafts.c', 'export.c', 'export_command.c', 'files.c', 'guard.c', 'key_tables.c', 'library.c',
                     'page.c', 'route.c', 'routes.c', 'server.c', 'subcommand.c', 'text_file.c')
# It is loaded only by `edit`.
libraries += dependency('libmicrohttpd', include_type: 'system').partial_dependency(compile_args: true, includes: true)
cli_sources += custom_target('composer', output: 'composer.c', depfile: 'composer.d',
                             command: [find_program(meson.project_source_root() / 'tools/embed-composer'), '@OUTPUT@', '@DEPFILE@'])
subdir('worker')
