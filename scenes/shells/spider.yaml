description: Fast, straight, dim gold lines that burn out at once
extends: aerial
params:
  color: "#ff9440"
  stars: (36 + 8 * caliber) * (0.25 + 0.75 * reach)
  burn: 0.8 * bulk ^ 0.5
  drag: 2 / bulk ^ 0.85
  weight: 0.2
  glow: 0.15
  wake: 1.2
  wake_tint: 1
  wake_glow: 1.3
  sparks: 130
  spark_life: 1
locals:
  radius: 38 * bulk ^ 1.36 * reach * (0.93 + 0.14 * shared_rand("width"))
emitters:
  star: {even: false}
