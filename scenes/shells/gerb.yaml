description: A fountain of sparks on the ground
extends: mine
params:
  color: "#ffc070"
  burn: 6
  rise: 15 * bulk ^ 0.7 * reach * smoothstep(-0.2, 0.6, t) * (1 - 0.6 * smoothstep(burn - 0.6, burn, t))
camera: {look_at: [0, 8 * bulk ^ 0.7, 0], frame: [14 * bulk ^ 0.7, 20 * bulk ^ 0.7]}
emitters:
  lift:
    life: burn
    speed: 0
    position: [0, 0.6, 0]
    size: [0.6, 2]
    alpha: min(1, 3 * (life - age)) * (0.8 + 0.2 * noise(age * 20))
    events:
      - {when: birth, sound: {play: hiss, size: caliber, duration: burn}}
      - {when: birth, chance: crackle, sound: {play: crackle, size: caliber, duration: burn}}
      - {when: {every: 0.7}, spawn: lift_smoke, count: smoke > 0}
  fuse: {life: burn, speed: 0, forces: [], events: [{when: death, spawn: salute, count: report}]}
  star:
    bursts: 0
    rate: 1500
    stop: burn
    spread: 3 + 9 * rand() ^ 2
    speed: rise * (1.2..2.6)
    life: 0.5..1.7
    forces: [gravity, wind: {velocity: 0.3 * wind, drag: 1.5}]
    size: 0.07 * grain
    color: mix(star_color, rgb(255, 90, 20), smoothstep(0.5, 1, spent))
    alpha: (1 - spent) * (0.3 + rand("flicker", age * 15))
    light: {reach: 0.3}
    draw: {as: {streak: 0.04}, intensity: 5 * blink}
    events:
      - {when: death, spawn: snap, count: 7, chance: 0.03 * crackle}
      - {when: death, spawn: twinkle, chance: 0.1 * (glitter > 0)}
  snap: {speed: 2..8, size: 0.12}
  twinkle: {size: 0.2}
  pistil: {speed: 10..20, size: 0.4}
