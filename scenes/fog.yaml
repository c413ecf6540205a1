description: Low fog that rolls slowly past and thins upward
params:
  color: "#d5dce3"
  amount: 1
  height: 0.55  # the share of the picture that it fills
  wind: 0.35    # m/s, to the right
duration: 10
loop: true
camera: {position: [0, 4.5, 12], look_at: [0, 4.5, 0], frame: {size: [16, 9], fill: true}}

emitters:
  bank: &mist
    position: [-wind * 3, height * 7 * rand() ^ 1.6 - 0.5, 0]
    shape: {box: [20 + abs(wind) * 4, 0, 0.5]}
    rate: 3.7 + 0.75 * abs(wind)
    life: 10
    velocity: [wind * (0.4..0.8), 0, 0]
    size: [8..12, height * (7..10)]
    color: color * 0.92
    alpha: amount * 0.11 * sin(pi * age / life) ^ 2 * (1 - origin.y / (height * 9))
    draw: {as: {puff: {detail: 0.5, softness: 1, erosion: 0.05, churn: 0.08}}, lit: false}
  wisps:
    <<: *mist
    position: [-wind * 5, height * 7.5 * rand() ^ 1.5 - 0.3, 0]
    rate: 5.6 + 1.1 * abs(wind)
    life: 8
    velocity: [wind * (0.8..1.8), -0.02..0.08, 0]
    size: [(4..7) + 0.2 * age, height * (2.8..4.6) + 0.05 * age]
    angle: -7..7
    spin: -1..1
    color: color
    alpha: amount * 0.24 * sin(pi * age / life) ^ 2 * (1 - origin.y / (height * 9))
    draw: {as: {puff: {detail: 1.1, softness: 1, erosion: 0.3..0.5, churn: 0.15}}, lit: false}
