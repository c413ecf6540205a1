sources += files('bind.c', 'bind_items.c', 'bind_leaf.c', 'bind_place.c', 'compile.c', 'edit.c', 'forms.c',
                 'form_csv.c', 'form_parts.c', 'form_path.c', 'node.c',
                 'params.c', 'yaml.c', 'yaml_events.c')
libraries += dependency('yaml-0.1')
sources += files('defaults.c', 'yaml_writer.c')
