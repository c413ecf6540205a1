cli_sources += files('completion.c', 'completion_bash.c', 'completion_fish.c', 'completion_zsh.c', 'reference.c', 'related.c',
                     'schema_values.c', 'topics.c', 'usage.c')
