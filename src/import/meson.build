sources += files('cue_sheet.c', 'designer.c', 'import.c', 'pex.c', 'phrase.c', 'show.c', 'texture.c', 'vocabulary.c')
sources += files('gdx.c', 'gdx_file.c', 'hge.c', 'plist.c', 'property_list.c', 'xml.c')
# libresolv, which is part of the C library, has a base64 decoder that passes over line breaks.
libraries += [dependency('expat'), dependency('zlib'), cc.find_library('resolv')]
