cli_sources += files('batch.c', 'destinations.c', 'items.c', 'name_template.c', 'render_digest.c', 'resume.c',
                     'resume_record.c', 'rows.c', 'segments.c', 'shard.c', 'stale_frames.c', 'vary.c')
