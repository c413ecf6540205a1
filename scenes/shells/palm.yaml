description: A few thick, arching fronds on a rising trunk; also called coconut
extends: aerial
params:
  color: "#ffb050"
  tail: 1
  stars: 8 + caliber
  burn: 2.3 * bulk ^ 0.4
  drag: 1.1 / bulk ^ 0.6
  weight: 1.2
  star_size: 1.8
  wake: 1.5
  wake_tint: 0.5
  wake_glow: 1.6
  sparks: 420
  spark_life: 1.2
