description: Comets that each split into a cross of four
extends: aerial
params:
  color: "#ff3020"
  stars: 9 + 2 * caliber
  burn: 0.95 * bulk ^ 0.5
  drag: 1.5 / bulk ^ 0.85
  star_size: 1.3
  wake: 0.6
  wake_glow: 1.4
locals:
  radius: 25 * bulk ^ 1.36 * reach * (0.93 + 0.14 * shared_rand("width"))
  turn: tau * (index / 4 + parent_rand("turn"))
emitters:
  star:
    alpha: smoothstep(0, 0.1, age)
    color: color
    events:
      - {when: birth, spawn: wake}
      - {when: death, spawn: arm, count: 4}
      - {when: death, spawn: snap, count: 4, sound: {play: crackle, gain: 0.25, duration: 0.1}}
  arm:
    speed: 0
    velocity: 'radius * 1.05 * [cos(turn), sin(turn), (2 * parent_rand("tilt") - 1) * 0.6 * cos(turn)]'
    inherit_velocity: 0.3
    life: burn_time * (0.9..1.05)
    forces: [gravity: fall, wind: {velocity: 0.5 * wind, drag: drag}]
    size: 1.1 * grain
    color: change_to
    alpha: (1 - smoothstep(0.7, 1, spent)) ^ 2
    light: {reach: 3 * bulk}
    draw: {intensity: 16 * blink}
    events:
      - {when: birth, spawn: wake}
      - {when: {every: 0.035}, spawn: twinkle, count: glitter}
      - {when: death, spawn: crack, count: 2 * crackle}
