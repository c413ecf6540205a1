description: A soft break whose long-burning stars pour down together
extends: aerial
params:
  color: "#ffc888"
  stars: (20 + 7 * caliber) * (0.25 + 0.75 * reach)
  burn: 4.2 * bulk ^ 0.3
  drag: 0.45
  glow: 0.3 + smoothstep(0.46, 0.52, spent) * (distance(color, change_to) > 0)
  wake: 3
  wake_tint: 1
  wake_glow: 0.5
  sparks: 70
  spark_life: 1.5
emitters:
  star:
    even: false
    inherit_velocity: 0.3
    speed: 0.55 * launch * rand() ^ 0.4
    velocity: [0.3 * launch * (shared_rand("lean") - 0.5), 0, 0]
    life: burn_time * (0.7..1.05)
