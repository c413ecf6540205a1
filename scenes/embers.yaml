description: Embers that swirl up from a fire below the frame
params:
  amount: 1
  size: 1
  heat: 2100    # in kelvin, when they are new
  wind: 0.5     # m/s, to the right
duration: 8
loop: true
prewarm: 8
camera: {position: [0, 0, 9], look_at: [0, 0, 0], frame: {size: 8, fill: true}, aperture: 0.09}
post: {bloom: 0.5}

emitters:
  embers: &rising
    position: [-2 * wind, -5, 0]
    shape: {box: [11 + 3 * abs(wind), 0.5, 3]}
    rate: 190 * amount
    life: 3..8
    velocity: [0, 2, 0]
    forces:
      - wind: [wind, 0.9..2.2, 0]
      - turbulence: {strength: 2.6, scale: 1.6, octaves: 3, drift: [0, 0.7, 0]}
      - drag: 1.5..3
    size: size * (0.012 + 0.03 * rand("bulk") ^ 5)
    color: blackbody(heat * (1 - 0.33 * age / life + 0.1 * noise(age * 3 + id)))
    alpha: smoothstep(0, 0.3, age) * smoothstep(1, 0.55, age / life)
    draw: {as: {streak: 0.045}, intensity: (2 + 6 * rand("bulk") ^ 3) * 2 ^ (2 * noise(age * 3 + id))}
  motes:
    <<: *rising
    rate: 350 * amount
    size: size * (0.008..0.018)
    draw: {intensity: 3 * 2 ^ (2 * noise(age * 3 + id))}
  near:         # out of focus
    <<: *rising
    position: [-wind, -2.6, 5.5]
    shape: {box: [5, 0.3, 1.5]}
    rate: 6 * amount
    life: 2..4
    size: size * (0.02..0.04)
    draw: {intensity: 7}
