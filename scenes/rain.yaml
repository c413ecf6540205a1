description: Steady rain that comes in sheets, with a faint mist
params:
  color: "#d2deea"
  amount: 1
  pace: 1       # of the fall
  wind: 2.5     # m/s, to the right
  mist: 1
duration: 6
loop: true
camera: {position: [0, 0, 12], look_at: [0, 0, 0], frame: {size: [16, 9], fill: true}}

# Each layer is born above the view, as wide as the view and the wind need, and lives until it is below.
emitters:
  mist:
    shape: {box: [20, 11, 0]}
    position: [-wind, 3, 0]
    rate: 6
    life: 3
    velocity: [wind * 0.6, -2 * pace, 0]
    size: [7..11, 14..20]
    color: color
    alpha: 0.009 * mist * sin(pi * age / life) ^ 2
    draw: {as: {puff: {detail: 0.5, softness: 1, erosion: 0.1}}, along: velocity, lit: false}
  far: &drop
    position: [-wind * 0.55 / pace, 7.5, -6]
    shape: {box: [25 + abs(wind) * 1.1 / pace, 1, 0]}
    rate: 90 * amount * (25 * pace + abs(wind) * 1.1)
    life: 1.25 / pace
    velocity: [wind * (0.85..1.15) * (1 + 0.2 * sin(t * tau / 6)), -pace * (13..17), 0]
    size: 0.012..0.02
    color: color
    alpha: (0.08..0.28) * (1 + 0.9 * noise(origin.x * 0.25, (t - age) * 1.5))
    draw: {as: {streak: 0.035..0.06}, blend: alpha}
  middle:
    <<: *drop
    position: [-wind * 0.35 / pace, 5.2, 0]
    shape: {box: [17 + abs(wind) * 0.8 / pace, 1, 0]}
    rate: 32 * amount * (17 * pace + abs(wind) * 0.8)
    life: 0.9 / pace
    size: 0.012..0.022
    alpha: 0.15 + 0.5 * rand() ^ 3
    draw: {as: {streak: 0.05..0.075}, blend: alpha}
  near:
    <<: *drop
    position: [-wind * 0.2 / pace, 2.9, 6.5]
    shape: {box: [8 + abs(wind) * 0.4 / pace, 0.5, 1]}
    rate: 7 * amount * (8 * pace + abs(wind) * 0.4)
    life: 0.5 / pace
    size: 0.014..0.03
    alpha: 0.08..0.26
    draw: {as: {streak: 0.05..0.07}, blend: alpha}
