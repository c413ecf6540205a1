description: Spinning tubes that draw silver corkscrews
extends: aerial
params:
  color: "#f0f0ff"
  stars: 8 + 2 * caliber
  burn: 1.7 * bulk ^ 0.4
  drag: 1.4 / bulk ^ 0.85
  wake_tint: 1
locals:
  coil: age * 28 + index
emitters:
  star:
    offset: 'grain * 2.2 * min(age * 3, 1) * [cos(coil), sin(coil), 0]'
    events:
      - {when: {every: 0.002}, spawn: spark}
      - {when: death, spawn: crack, count: 2 * crackle}
  spark: {inherit_velocity: 0, speed: 2.5 * rand() ^ 3, life: 0.3..0.8}
