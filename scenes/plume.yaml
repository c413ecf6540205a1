description: A column of thick smoke that billows and leans with the wind
params:
  color: "#94928f"
  amount: 1     # of smoke
  scale: 1
  wind: 0.4     # m/s, to the right
  detail: 1     # the time goes with its third power
duration: 6
prewarm: 4
camera: {position: [0, 3, 26], look_at: [0, 4.1, 0], frame: [6.5, 8.8]}
lights:
  sky: {ambient: "#c8d4e8", intensity: 0.55}
  sun: {sun: [-1, 0.8, 0.15], color: "#fff4e0", intensity: 1.6}

gases:
  air:
    box: scale * [8 + 5 * abs(wind), 12, 6]
    position: scale * [wind, 5.3, 0]
    cells: round(152 * detail)
    steps: 30
    buoyancy: 9 * scale
    swirl: 1.5
    disturbance: 1.8
    eddies: 1.3
    cooling: 0.2
    fade: 0.25
    forces: [wind: [wind * scale, 0, 0]]
    draw: {density: 24 / scale, edge: 0.06, glow: 0}

emitters:
  source:
    position: scale * [-2 * wind, 0, 0]
    shape: {disc: 0.3 * scale}
    rate: 220
    life: 0.1..0.25
    spread: 15
    speed: scale * (2..5)
    size: scale * (0.08..0.25)
    color: $color
    feed: {smoke: 1.8 * amount, heat: 0.4..1.2}
    draw: none
