sources += files('canvas.c', 'godot.c', 'json.c', 'sheet.c')
