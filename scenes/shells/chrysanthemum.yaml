description: A ball of stars that each leave a golden trail
extends: aerial
params:
  color: "#30ff50"
  wake: 0.9
  sparks: 22
  spark_life: 0.6
  glow: 0.25 + 0.75 * smoothstep(0.3, 0.5, spent)
