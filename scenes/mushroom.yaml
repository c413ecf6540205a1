description: A huge, slow explosion that rolls up into a mushroom cloud
params:
  color: blackbody(2400)
  amount: 1     # of fuel
  scale: 1
  wind: 0       # m/s, to the right
  dust: "#685a4c"
  haze: 0       # 1 makes footage shimmer
  detail: 1     # the time goes with its third power
duration: 7.5
time_scale: 0.75
camera: {position: [0, 14, 300], look_at: [0, 55, 0], frame: [90, 126]}
post: {bloom: 0.12}
lights:
  sky: {ambient: "#c8d4e8", intensity: 0.6}
  sun: {sun: [-0.9, 1, 0.35], color: "#fff4e0", intensity: 1.7, shadow: true}
objects:
  ground: {plane: {}, catch_shadow: true, material: {color: "#504840"}}

gases:
  air:
    box: scale * [104, 150, 100]
    position: scale * [wind * 3, 73, 0]
    cells: round(184 * detail)
    steps: 30
    buoyancy: scale * (3 + 27 * smoothstep(3.2, 1, t))
    swirl: 1
    disturbance: 1.5
    eddies: 0.7 + 3 * exp(-0.5 * t)
    burn: 0.9
    cooling: 0.7
    soot: 1.1
    expansion: 0.42
    fade: 0.08 + 4 * smoothstep(3.9, 5.2, t)
    forces: [wind: [wind * scale, 0, 0]]
    collide: ground
    draw:
      haze: $haze
      density: (0.8 + 0.7 * smoothstep(2, 4, t)) / scale
      edge: 0.1 + 0.25 * smoothstep(1, 2.5, t) * smoothstep(5.2, 4, t)
      soot: {over_time: {1.5: "#0e0c0b", 3.8: "#403a36"}}    # as a camera's exposure recovers
      light: 0.3
      fire: $color
      flame: 0
      glow: 5

emitters:
  fuel:
    position: [0, 7 * scale, 0]
    shape: {sphere: 2.5 * scale}
    bursts: {at: 0.07, count: 1600}
    life: 0.1..0.4
    outward: scale * amount ^ 0.33 * (15..70)
    forces: [drag: 5]
    size: scale * (1.5..3.5)
    feed: {fuel: 2..4, heat: 1.3, push: 0.1}
    draw: none
  lift:    # a push through its middle turns the ball into a vortex ring, which is the cap
    shape: {disc: 9 * scale}
    position: [0, 6 * scale, 0]
    start: 0.5
    stop: 1
    rate: 800
    life: 0.3
    spread: 0
    speed: 34 * scale
    size: 5 * scale
    feed: {smoke: 0}
    draw: none
  stem:
    shape: {disc: 3 * scale}
    position: [0, scale, 0]
    start: 0.5
    stop: 3.2
    rate: 120
    life: 0.3..1.2
    spread: 3
    speed: scale * (12..24)
    size: scale * (1..2.6)
    color: $dust
    feed: {smoke: 1.8, heat: 0.1..0.3}
    draw: none
  skirt:
    shape: {ring: 8 * scale}
    position: [0, scale, 0]
    bursts: {at: 0.1, count: 1200}
    life: 0.3..1.5
    outward: scale * (12..44) * (1 + 0.5 * noise(position / scale / 4))
    speed: scale * (0..4)
    forces: [drag: 1.8]
    size: scale * (0.8..2.2)
    color: $dust
    feed: {smoke: 0.9, push: 0.4}
    draw: none
