description: Soft stars that flutter down for a long time
extends: aerial
params:
  color: {pick: ["#ff3020", "#40ff60", "#ffb030"]}
  stars: (40 + 12 * caliber) * (0.25 + 0.75 * reach)
  burn: 5 * bulk ^ 0.3
  drag: 2
  glow: 0.7 + 0.5 * sin(age * 9 + index)
emitters:
  star:
    even: false
    speed: launch * rand() ^ 0.5
    life: burn_time * (0.6..1.1)
    forces: [gravity: fall, wind: {velocity: wind, drag: drag}, flutter: {distance: 1.6, frequency: 0.7}]
