# A moving emitter sheds sparks by distance, and carries a ring that turns with it.
duration: 6
params:
  flight: [3 * sin(t * 2), 1.2 * sin(t * 4), 0]
post: {bloom: 0.4}
emitters:
  sparks:
    position: flight
    rate_per_distance: 600
    inherit_velocity: 0..0.3
    spread: 180
    speed: 0..0.5
    life: 0.4..1.2
    size: 0.04
    color: {over_life: [white, gold, orangered]}
    alpha: {over_life: [1, 0]}
    forces: [{gravity: [0, -1, 0]}, {drag: 1.5}]
  halo:
    position: flight
    rotation: [t * 200, t * 130, 0]
    space: local
    shape: {ring: 0.3}
    even: true
    bursts: 40
    life: forever
    speed: 0
    size: 0.07
    color: deepskyblue
    draw: {intensity: 3}
