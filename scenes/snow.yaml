description: Gentle snowfall, from far specks to soft flakes by the lens
params:
  color: white
  amount: 1
  scale: 1      # of the flakes
  pace: 1       # of their fall
  wind: 0.3     # m/s, to the right
duration: 10
loop: true
camera: {position: [0, 0, 12], look_at: [0, 0, 0], frame: {size: [16, 9], fill: true}, aperture: 0.07, focus: 11}

# Each layer is born above the view, as wide as the view and the wind need, and lives until it is below.
emitters:
  far: &flake
    position: [-wind * 7 / pace, 9, -8]
    shape: {box: [32 + abs(wind) * 14 / pace, 0.5, 6]}
    rate: 7 * amount * (32 * pace + abs(wind) * 14)
    life: 15 / pace
    velocity: [wind, -1.3 * pace, 0]
    forces:
      - wind: {velocity: [wind + 0.35 * sin(t * tau / 10 + position.y * 0.4), -pace * (1.15..1.6), 0], drag: 2}
      - turbulence: {strength: 0.55, scale: 2.5, octaves: 1, evolve: 0, flat: true}
    size: scale * (0.02..0.04)
    color: color
    alpha: (0.15..0.55) * smoothstep(0, 1, life - age)
    draw: {as: disc}
  middle:
    <<: *flake
    position: [-wind * 5 / pace, 6.6, -0.5]
    shape: {box: [23 + abs(wind) * 10 / pace, 0.5, 8]}
    rate: 3.8 * amount * (23 * pace + abs(wind) * 10)
    life: 11.5 / pace
    offset: [0.1 * sin(age * (1.2..2.6) + id), 0, 0]
    size: scale * (0.06 + 0.12 * rand() ^ 3)
    angle: 0..360
    spin: -90..90
    alpha: (0.65..1) * smoothstep(0, 1, life - age)
    draw: {as: glow, blend: alpha, aspect: 0.8}
  near:
    <<: *flake
    position: [-wind * 2.5 / pace, 2.8, 7.6]
    shape: {box: [9 + abs(wind) * 5 / pace, 0.3, 4]}
    rate: 1.6 * amount * (9 * pace + abs(wind) * 5)
    life: 5.5 / pace
    offset: [0.08 * sin(age * (1.2..2.6) + id), 0, 0]
    size: scale * (0.07..0.14)
    alpha: (0.4..0.85) * smoothstep(0, 0.5, life - age)
    draw: {as: glow, blend: alpha}
