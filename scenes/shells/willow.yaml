description: Dim gold stars that hang and droop in long trails
extends: aerial
params:
  color: "#ff9838"
  stars: min(50 + 16 * caliber, 200) * (0.25 + 0.75 * reach)
  burn: 5.2 * bulk ^ 0.4
  drag: 0.8 / bulk ^ 0.5
  weight: 0.8
  glow: 0.08 + smoothstep(0.46, 0.52, spent) * (distance(color, change_to) > 0)
  wake: 4.2
  wake_tint: 1
  wake_glow: 0.7
  sparks: 16
  spark_life: 1.8
