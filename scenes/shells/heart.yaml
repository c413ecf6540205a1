description: A heart drawn in stars
extends: pattern
params:
  color: "#ff2040"
  stars: 36 + 6 * caliber
  figure: '[sin(along) ^ 3, (13 * cos(along) - 5 * cos(2 * along) - 2 * cos(3 * along) - cos(4 * along) + 2) / 16, 0]'
