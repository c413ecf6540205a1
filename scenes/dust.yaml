description: Motes of dust that hang and glint in a slanting shaft of light
params:
  color: "#ffe9c8"
  amount: 1
  scale: 1      # of the motes
  pace: 1
  wind: 0.06    # m/s, to the right
  beam: 1       # the haze in the shaft; 0 for none
duration: 10
loop: true
camera: {position: [0, 0, 12], look_at: [0, 0, 0], frame: {size: [16, 9], fill: true}, aperture: 0.22}
post: {bloom: 0.25}

emitters:
  shaft:
    position: [-1.6 + (-2.6..2.6), 3, 0]
    rate: 4
    life: 8
    velocity: [-0.04..0.04, 0, 0]
    size: [1 + 7 * rand() ^ 2, 26]
    angle: 30 + 1.5 * (origin.x + 1.6)
    color: color
    alpha: 0.005 * beam * sin(pi * age / life) ^ 2
  specks: &mote
    position: [-wind * 4, 0, 0]
    shape: {box: [18 + abs(wind) * 6, 10.5, 2.5]}
    rate: 260 * amount
    life: 6..10
    speed: 0
    forces:
      - wind: {velocity: [wind + pace * (-0.08..0.08), pace * (-0.1..0.05), 0], drag: 1.5}
      - turbulence: {strength: 0.16 * pace, scale: 3, evolve: 0.1}
    size: scale * (0.014 + 0.035 * rand() ^ 5)
    color: color
    # A mote flashes as it turns, and is brightest in the shaft.
    alpha: >-
      sin(pi * age / life) * (0.35 + 0.65 * sin(age * pace * (0.5..2) + id) ^ 4)
      * (0.25 + 0.75 * exp(-((position.x + 0.55 * position.y) / 3.2) ^ 2))
    draw: {intensity: 1.8 + 6 * rand() ^ 3}
  fibres:
    <<: *mote
    rate: 9 * amount
    size: [scale * 0.025, scale * (0.08..0.18)]
    angle: 0..360
    spin: pace * (-40..40)
    draw: {intensity: 1.6}
  blurred:
    <<: *mote
    position: [-wind * 4, 0, 5.5]
    shape: {box: [11 + abs(wind) * 6, 6.5, 5]}
    rate: 22 * amount
    size: scale * (0.02..0.04)
    draw: {intensity: 7}
