description: A shell that throws out small shells, which all break together
extends: aerial
params:
  color: {pick: ["#ff2a18", "#30ff50", "#4070ff", "#ffc030", "#e040ff"]}
  stars: 4 + 1.5 * caliber
  burn: 0.9 * bulk ^ 0.5
  glow: 0.04
locals:
  radius: 27 * bulk ^ 1.36 * reach * (0.93 + 0.14 * shared_rand("width"))
emitters:
  star:
    color: color
    life: burn_time * (0.8..1.25)
    events:
      - {when: death, spawn: floret, count: 40, sound: {play: boom, size: 1.2, gain: 0.35}}
      - {when: death, spawn: snap, count: 6}
  floret:
    even: true
    spread: 180
    speed: radius * (1.3..1.45)
    inherit_velocity: 1
    life: 1..1.2
    forces: [gravity, wind: {velocity: wind, drag: 3.5}]
    size: 0.9 * grain
    color: mix(source, change_to, (spent > 0.5) * (distance(color, change_to) > 0))
    alpha: smoothstep(0, 0.08, age) * (1 - smoothstep(0.6, 1, spent)) ^ 2
    light: {reach: 1.5 * bulk}
    draw: {intensity: 13 * blink}
    events:
      - {when: birth, spawn: twinkle, count: 3 * glitter}
      - {when: death, spawn: crack, count: crackle}
