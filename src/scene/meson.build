sources += files('bind.c', 'bind_items.c', 'bind_leaf.c', 'bind_path.c', 'compile.c', 'defaults.c', 'edit.c',
                 'form_csv.c', 'form_parts.c', 'form_path.c', 'forms.c', 'key_values.c', 'node.c', 'param_cache.c',
                 'params.c', 'when_words.c', 'yaml.c',
                 'yaml_events.c', 'yaml_writer.c')
libraries += dependency('yaml-0.1')
