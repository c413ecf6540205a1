description: One large star that climbs on a thick tail
extends: mine
params:
  color: "#ffb860"
  stars: 1
  burn: 2.3 * bulk ^ 0.3
  drag: 0.55
  weight: 0.8
  star_size: 1.9
  wake: 0.8
  wake_tint: 0.6
  wake_glow: 2
  sparks: 700
  spark_life: 1.1
  cone: 1
locals:
  radius: 95 * bulk ^ 0.7 * reach * (0.95 + 0.1 * shared_rand("width"))
camera: {look_at: [0, 45 * bulk ^ 0.7, 0], frame: [70 * bulk ^ 0.7, 105 * bulk ^ 0.7]}
emitters:
  star:
    speed: launch
    life: burn_time
    light: {reach: 14 * bulk}
    events:
      - {when: birth, spawn: wake}
      - {when: {every: "1 / max(sparks, 1)"}, spawn: spark}
      - {when: {every: 0.004}, spawn: twinkle, count: glitter}
      - {when: {every: 0.02}, spawn: crack, count: crackle}
  fuse: {life: burn_time * (0.15 + 0.85 * report)}
