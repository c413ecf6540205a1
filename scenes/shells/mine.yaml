description: A spray of stars thrown up from the ground
extends: aerial
params:
  color: "#40ff60"
  delay: 0
  stars: 25 + 12 * caliber
  burn: 1.4 * bulk ^ 0.3
  drag: 1.6
  weight: 0.7
  wake: 0.3
  wake_tint: 0.4
  cone: 17                # degrees from its axis
locals:
  radius: 62 * bulk ^ 0.8 * reach * (0.93 + 0.14 * shared_rand("width"))
camera: {look_at: [0, 38 * bulk ^ 0.8, 0], frame: [70 * bulk ^ 0.8, 90 * bulk ^ 0.8]}
emitters:
  rocket: none
  lift:
    events:
      - {when: birth, spawn: lift_smoke, count: 2 * (smoke > 0), sound: {play: lift, size: caliber, gain: 1.4}}
      - {when: birth, spawn: rising, count: 20}
      - {when: birth, chance: whistle, sound: {play: whistle, size: caliber, duration: burn}}
  star:
    bursts: round(stars)
    rotation: [0, 0, 0]
    even: false
    spread: cone
    speed: launch * (0.45..1.1)
    velocity: [0, 0, 0]
    life: burn_time * (0.75..1.1)
  pistil: {bursts: round(30 * pistil), even: false, spread: 0.6 * cone, speed: launch * (0.25..0.55),
           velocity: [0, 0, 0]}
  fuse: {bursts: 1, speed: launch}
  cloud: {speed: 0..5, size: 15 * grain * (0.35 + 0.45 * sqrt(age))}
