description: A ring of smoke that rolls through still air and frays
params:
  color: "#d8dce4"
  amount: 1     # of smoke
  scale: 1
  wind: 0       # m/s, to the right
  detail: 1     # the time goes with its third power
duration: 5
camera: {position: [2, 0.25, 1.2], look_at: [-0.1, 0, 0], frame: [1.15, 0.66]}

gases:
  air:
    box: scale * [1.9, 0.85, 0.85]
    position: [0, 0, 0]
    cells: round(224 * detail)
    detail: 1
    steps: 60
    buoyancy: 0.01 * scale
    swirl: 0
    disturbance: 0
    cooling: 0
    fade: 0.3
    forces:
      - wind: [wind * scale, 0, 0]
      - turbulence: {strength: 0.008 * t * scale, scale: 0.15 * scale}

emitters:
  breath:
    position: scale * [-0.62, 0, 0]
    rotation: [0, 0, -90]
    shape: {disc: 0.13 * scale}
    start: 0.05
    stop: 0.13
    rate: 30000
    life: 0.02
    spread: 0
    speed: 0.9 * scale
    size: 0.03 * scale
    feed: {heat: 1}
    draw: none
  # A grid cannot hold sheets this thin, so the gas carries a great many faint particles.
  smoke:
    position: scale * [-0.6, 0, 0]
    rotation: [0, 0, -90]
    shape: {ring: {radius: 0.135 * scale, width: 0.03 * scale}}
    start: 0.05
    stop: 0.2
    rate: 2400000 * detail
    life: 4.6
    speed: 0
    forces: [flow: {drag: 2000}]
    size: scale * (0.003 + 0.0015 * age)
    color: $color
    alpha: 0.02 * amount / detail * smoothstep(0, 0.1, age) * smoothstep(4.6, 2.2, age) / (1 + 0.5 * age)
    draw: {blend: alpha}
