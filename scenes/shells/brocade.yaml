description: A dense crown of bright, sparkling gold that lingers; also called kamuro
extends: aerial
params:
  color: "#ffc070"
  burn: 3.2 * bulk ^ 0.4
  drag: 1 / bulk ^ 0.6
  weight: 0.6
  glow: 0.25 + smoothstep(0.46, 0.52, spent) * (distance(color, change_to) > 0)
  wake: 2.6
  wake_tint: 1
  wake_glow: 0.6
  sparks: 45
  spark_life: 1.6
