description: A few large, bright stars that fly far
extends: aerial
params:
  color: "#ff30c0"
  stars: (20 + 5 * caliber) * (0.25 + 0.75 * reach)
  burn: 2.1 * bulk ^ 0.3
  drag: 1.3 / bulk ^ 0.6
  star_size: 1.7
  glow: 1.3
  wake: 0.16
  wake_tint: 1
  wake_glow: 2
