description: Dust and grit thrown up where something strikes the ground
params:
  color: "#b89c7c"
  amount: 1     # of dust
  scale: 1
  wind: 0.25    # m/s, to the right
  debris: 1
  detail: 1     # the time goes with its third power
duration: 4
camera: {position: [0, 1.1, 9], look_at: [0, 1.05, 0], frame: [4.2, 3], shutter: 90}
lights:
  sky: {ambient: "#c8d4e8", intensity: 0.6}
  sun: {sun: [-0.9, 1, 0.35], color: "#fff4e0", intensity: 1.3, shadow: true}
objects:
  ground: {plane: {}, catch_shadow: true, material: {color: "#504840"}}

gases:
  air:
    box: scale * [5.4, 3.4, 4]
    position: scale * [wind, 1.6, 0]
    cells: round(186 * detail)
    steps: 30
    buoyancy: 0
    weight: 0.25 * scale
    swirl: 1.5 * exp(-t)
    disturbance: 2 + 4 * exp(-2 * t)
    eddies: 0.8 + 3 * exp(-1.5 * t)
    fade: 0.6 + 1.2 * smoothstep(1.6, 3.6, t)
    forces: [wind: [wind * scale, 0, 0]]
    collide: ground
    draw: {density: 22 / scale}

emitters:
  spikes:
    shape: {disc: 0.08 * scale}
    position: [0, 0.05 * scale, 0]
    bursts: {at: 0.07, count: 900}
    life: 0.1..0.5
    # Noise over the ground gathers what is thrown into jets.
    direction: [position.x * 7 / scale + 0.12 * gauss("x"), 1, position.z * 7 / scale + 0.12 * gauss("z")]
    spread: 0
    speed: scale * (1 + 9 * rand() ^ 1.5) * (0.8 + 0.7 * noise(position / scale * 30))
    forces: [gravity: [0, -6 * scale, 0], drag: 3.5]
    size: scale * (0.02 + 0.06 * rand() ^ 2)
    color: $color
    feed: {smoke: 0.8 * amount * (1 - age / life), push: 0.4}
    draw: none
  surge:
    shape: {ring: 0.1 * scale}
    position: [0, 0.04 * scale, 0]
    bursts: {at: 0.07, count: 700}
    life: 0.1..0.4
    outward: scale * (1..7) * (1 + 0.8 * noise(position / scale * 20))
    speed: scale * 2 * rand() ^ 3
    forces: [drag: 5]
    size: scale * (0.02..0.07)
    color: $color
    feed: {smoke: 0.4 * amount * (1 - age / life), push: 0.6}
    draw: none
  sand:
    shape: {disc: 0.08 * scale}
    position: [0, 0.05 * scale, 0]
    bursts: {at: 0.07, count: 60000 * debris}
    life: 0.8..2
    direction: [position.x * 7 / scale + 0.05 * gauss("x"), 1, position.z * 7 / scale + 0.05 * gauss("z")]
    spread: 0
    speed: scale * (1.5 + 8.5 * rand()) * (0.8 + 0.7 * noise(position / scale * 30))
    forces: [gravity: [0, -8 * scale, 0], flow: {drag: 2..4.5}]
    size: scale * (0.002 + 0.007 * rand() ^ 12)
    color: color * (0.45..0.95)
    alpha: smoothstep(1, 0.5, age / life)
    draw: {as: disc, lit: true}
  stones:
    position: [0, 0.05 * scale, 0]
    bursts: {at: 0.07, count: 45 * debris}
    life: 1.6..2.6
    spread: 50
    speed: scale * (2..6.5)
    forces: [gravity: [0, -9.8 * scale, 0], drag: 0.4]
    collide: {with: ground, bounce: 0.3, friction: 0.6, radius: 0.008 * scale}
    size: scale * (0.015 + 0.04 * rand() ^ 3)
    color: color * 0.7
    alpha: smoothstep(1, 0.8, age / life)
    draw: {as: {model: {of: {rock: {size: [1, 0.6, 0.8], detail: 5}}, tumble: 900 / (1 + age ^ 2) ^ 0.5}}}
