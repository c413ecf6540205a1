sources += files('accelerate.c', 'advect.c', 'deposit.c', 'eddies.c', 'fluid.c', 'gas.c', 'gas_state.c', 'matter.c',
                 'poisson.c', 'projection.c', 'resample.c', 'solids.c', 'stages.c', 'survey.c', 'tiles.c')
