description: A ring of stars, seen at a slant
extends: pattern
params:
  color: "#3868ff"
  figure: '[cos(along), sin(along), 0]'
  stars: 24 + 6 * caliber
  star_size: 1.2
locals:
  roll: tau * shared_rand("roll")
emitters:
  star:
    velocity: >-
      launch * warp * (figure.x * [cos(roll), sin(roll), 0]
      + figure.y * [-sin(roll) * cos(2.4 * yaw), cos(roll) * cos(2.4 * yaw), sin(2.4 * yaw)])
