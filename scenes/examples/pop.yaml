description: A flash and a ball of stars, for other scenes to cue
params: {tint: orange}
duration: auto
post: {bloom: 0.5}

emitters:
  flash:
    bursts: [{count: 1}]
    life: 0.2
    speed: 0
    size: 1.2
    color: mix(tint, white, 0.6)
    alpha: (1 - age / life) ^ 3
  stars:
    bursts: [{count: 500}]
    even: true
    spread: 180
    speed: 3.2..3.6
    life: 1..1.7
    forces: [gravity: [0, -1, 0], drag: 3.5]
    size: 0.025..0.045
    color: {over_life: {0: white, 0.2: tint}}
    alpha: (1 - age / life) ^ 1.5
    draw: {intensity: 8}
