description: A thread of incense smoke that curls into veils
params:
  color: "#c8d4ec"
  amount: 1     # of smoke
  scale: 1
  wind: 0       # m/s, to the right
  detail: 1     # the time goes with its third power
duration: 6
prewarm: 5
camera: {position: [0, 0.25, 1.5], look_at: [0, 0.25, 0], frame: [0.3, 0.52]}

gases:
  air:
    box: scale * [0.36 + 2 * abs(wind), 0.72, 0.3]
    position: scale * [wind, 0.26, 0]
    cells: round(96 * detail)
    detail: 1
    steps: 30
    buoyancy: 0.7 * scale
    swirl: 0
    viscosity: 0.00002 * scale ^ 2
    disturbance: 0
    cooling: 0.2
    fade: 0.1
    forces:
      - wind: scale * [wind + 0.04 * noise(t * 1.1), 0, 0.015 * noise(t * 0.9 + 7)]
      - turbulence: {strength: 0.15 * abs(position.y), scale: 0.1 * scale, evolve: 0.3}
    draw: {glow: 0}

emitters:
  ember:
    rate: 30
    life: 0.1
    speed: 0
    size: 0.026 * scale
    feed: {heat: 1}
    draw: none
  # A grid cannot hold sheets this thin, so the gas carries a great many faint particles.
  smoke:
    shape: {ring: {radius: 0.005 * scale, width: 0.0002 * scale}}
    rate: 400000 * detail
    life: 3.2
    speed: 0
    forces: [flow: {drag: 200}]
    size: scale * (0.0012 + 0.0012 * age)
    color: $color
    alpha: 0.009 * amount / detail * smoothstep(0, 0.6, age) * smoothstep(3.2, 1.6, age) / (0.5 + 0.5 * age)
    draw: {blend: alpha}
