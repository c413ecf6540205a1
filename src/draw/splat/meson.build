sources += files('mip_chain.c', 'splat.c', 'splatter.c')
