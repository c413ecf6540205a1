sources += files('dimming.c', 'gas_look.c', 'indirect.c', 'march.c', 'march_aov.c', 'volume.c', 'volume_light.c')
