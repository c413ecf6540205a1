description: Snow driven sideways in gusts, through veils of spindrift
params:
  color: "#f2f7ff"
  amount: 1
  scale: 1      # of the flakes
  wind: 9       # m/s, to the right
  haze: 1
duration: 6
loop: true
camera: {position: [0, 0, 12], look_at: [0, 0, 0], frame: {size: [16, 9], fill: true}}

# Flakes are born all over the view and fade in and out, so that any wind keeps it full.
emitters:
  veils:
    position: [-wind * 0.9, 0, 0]
    shape: {box: [26, 13, 0]}
    rate: 16
    life: 2
    velocity: [wind * (0.7..1.1), -1.5..0, 0]
    size: [13..20, 5..9]
    angle: -0.9 * wind + (-8..8)
    color: color
    alpha: haze * (0.075 - 0.008 * position.y) * (1 + 0.35 * sin(t * tau / 3 - position.x * 0.2)) * sin(pi * age / life) ^ 2
    draw: {as: {puff: {detail: 1.3, softness: 1, erosion: 0.2, churn: 1}}, lit: false}
  powder: &flake
    position: [-wind * 0.5, 1.5, 0]
    shape: {box: [18 + abs(wind) * 0.7, 13, 0]}
    rate: 7000 * amount
    life: 1
    velocity: [wind * 0.8, -2.2, 0]
    forces:
      - wind: {velocity: [wind * (0.6..1) * (1 + 0.3 * sin(t * tau / 3 - position.x * 0.2)), -2.2, 0], drag: 4}
      - turbulence: {strength: 8, scale: 4, drift: [4, -1, 0], evolve: 0.5, flat: true}
    size: scale * (0.01..0.02)
    color: color
    alpha: (0.25..0.8) * sin(pi * age / life) * (1 + noise(origin * 0.4))
    draw: {as: {streak: 0.012}, blend: alpha}
  flakes:
    <<: *flake
    rate: 1500 * amount
    velocity: [wind * 1.2, -3, 0]
    forces:
      - wind: {velocity: [wind * (1..1.4) * (1 + 0.3 * sin(t * tau / 3 - position.x * 0.2)), -3, 0], drag: 4}
      - turbulence: {strength: 11, scale: 4, drift: [4, -1, 0], evolve: 0.5, flat: true}
    size: scale * (0.025 + 0.045 * rand() ^ 3)
    alpha: (0.5..1) * sin(pi * age / life)
    draw: {as: {streak: 0.016}, blend: alpha}
  near:
    position: [-wind * 0.8, 1.5, 0]
    shape: {box: [18 + abs(wind), 13, 0]}
    rate: 110 * amount
    life: 0.7
    velocity: [wind * (1.8..2.8), -8..-2, 0]
    size: [scale * (0.14 + 0.2 * rand("bulk") ^ 2), scale * (0.14 + 0.2 * rand("bulk") ^ 2) + speed * 0.025]
    color: color
    alpha: (0.25..0.6) * sin(pi * age / life)
    draw: {along: velocity, blend: alpha}
