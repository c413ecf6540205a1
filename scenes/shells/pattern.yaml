description: Stars that fly out in a flat figure, which a formula gives
extends: aerial
params:
  color: "#30c8ff"
  figure: '[sin(3 * along) * cos(along), sin(3 * along) * sin(along), 0]'   # within a circle of radius 1
  stars: 50 + 8 * caliber
  askew: 0.5              # radians that it may be turned from the audience
  weight: 0.6
locals:
  warp: 1 + 0.07 * ragged * noise(1.2 * figure + tear)
  along: tau * index / count
  yaw: askew * (2 * shared_rand("yaw") - 1)
  roll: askew * (shared_rand("roll") - 0.5)
  rolled: '[figure.x * cos(roll) - figure.y * sin(roll), figure.x * sin(roll) + figure.y * cos(roll), 0]'
emitters:
  star:
    rotation: [0, 0, 0]
    speed: launch * (0..0.03)
    even: false
    velocity: launch * warp * [rolled.x * cos(yaw), rolled.y, rolled.x * sin(yaw)]
