description: Stars that swim off on wriggling paths of their own; also called bees
extends: aerial
params:
  color: "#70ff90"
  stars: (22 + 7 * caliber) * (0.25 + 0.75 * reach)
  burn: 1.9 * bulk ^ 0.3
  drag: 4
  wake: 0.55
  wake_color: "#ffd8a0"
  wake_tint: 0.4
locals:
  swim: radius * 9 * smoothstep(0.1, 0.4, age)
emitters:
  star:
    speed: launch * (0.35..0.75)
    events:
      - {when: {every_distance: 0.25}, spawn: spark}
      - {when: death, spawn: crack, count: 2 * crackle}
    forces:
      - gravity: fall
      - drag: drag
      - accelerate: >-
          swim * [noise(age * 3, index + 0.5, 0.5), noise(age * 3, index + 0.5, 7.5), noise(age * 3, index + 0.5, 13.5)]
  spark: {speed: 0..0.6, inherit_velocity: 0, life: 0.25..0.55}
