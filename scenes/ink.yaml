description: Two inks that drop into water and unfurl
params:
  color: "#1848d8"
  second: "#e01868"
  amount: 1     # of ink
  scale: 1
  wind: 0       # the current in m/s, to the right
  detail: 1     # the time goes with its third power
duration: 5
background: white
camera: {position: [0, 0, 2], look_at: [0, 0, 0], frame: [0.4, 0.4]}
lights:
  sky: {ambient: "#c8d4e8", intensity: 1.2}
  sun: {sun: [-0.9, 1, 0.35], color: "#fff4e0", intensity: 1.1}

gases:
  water:
    box: scale * [0.56, 0.62, 0.36]
    position: [0, 0.02 * scale, 0]
    cells: round(148 * detail)
    steps: 30
    buoyancy: 0
    weight: 0.02 * scale
    swirl: 0.2
    disturbance: 0.7
    eddies: 0.15
    fade: 0.03
    forces: [wind: [wind * scale, 0, 0]]
    draw: {density: 520 / scale, edge: 0.03}

emitters:
  first: &jet
    position: scale * [-0.06, 0.215, 0]
    direction: [0.25, -1, 0]
    shape: {sphere: 0.006 * scale}
    stop: 2.4
    rate: 120
    life: 0.06
    spread: 12
    speed: 0.4 * scale * (1 + 0.5 * noise(t * 5))
    size: 0.016 * scale
    color: $color
    feed: {smoke: 1.6 * amount}
    draw: none
  other:
    <<: *jet
    position: scale * [0.08, 0.215, 0.02]
    direction: [-0.25, -1, 0]
    start: 0.5
    stop: 2.8
    speed: 0.4 * scale * (1 + 0.5 * noise(t * 5 + 20))
    color: $second
