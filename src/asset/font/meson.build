sources += files('faces.c', 'ink.c')
foreach name : ['freetype2', 'harfbuzz', 'fontconfig', 'fribidi']
  libraries += dependency(name, include_type: 'system')
endforeach
