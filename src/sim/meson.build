sources += files(
  'batch.c', 'birth.c', 'effect.c', 'emitter.c', 'force.c', 'sample.c', 'schedule.c', 'shape.c', 'sim.c', 'step.c',
  'stream.c',
  'force/drag.c', 'force/gravity.c', 'force/radial.c', 'force/tangential.c', 'force/turbulence.c',
  'shape/box.c', 'shape/cone.c', 'shape/line.c', 'shape/point.c', 'shape/round.c', 'shape/sphere.c',
)
