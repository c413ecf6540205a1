description: A cloud of lights that hovers in a volume, or in the shape of a model
params:
  volume: sphere  # or box or ring
  model: none     # a closed OBJ, glTF, PLY or STL file to fill instead
  color: "#46d8ff"
  color2: "#8a4cff"
  amount: 1
  scale: 1        # of the lights
  restless: 1     # how far each strays from its place; 0 holds it still
  turn: 0         # degrees a second; 45 is one turn a loop
locals:
  presence: sin(pi * age / life)
  clump: smoothstep(-0.35, 0.55, noise(origin * 1.3) + 0.5 * noise(origin * 3.1))
duration: 8
loop: true
tick_rate: 4  # lights are placed by formula
camera: {position: [4, 2.6, 9], look_at: [0, 0, 0], frame: 5.2, orbit: turn}
post: {bloom: 0.5}

emitters:
  motes: &mote
    shape:
      case: $model
      of:
        none:
          case: $volume
          of:
            sphere: {sphere: 2}
            box: {box: [2.9, 2.9, 2.9]}
            ring: {ring: {radius: 1.7, width: 1, normal: [0, 1, 1]}}
      else: {model: {file: $model, size: 3.4, volume: true}}
    rate: 9000 * amount
    life: 3..5
    speed: 0
    offset: restless * 0.06 * sin(age * [1..3, 1..3, 1..3] + tau * [rand(), rand(), rand()])
    size: scale * (0.008..0.014)
    color: mix(color2, color, clump * smoothstep(-2.6, 1, origin.y))
    alpha: presence * (0.25 + 0.75 * clump)
    draw: {intensity: 2.6 + 9 * rand() ^ 6}
  haze:
    <<: *mote
    rate: 110
    size: 0.35..0.6
    draw: {intensity: 0.012}
  bright:
    <<: *mote
    rate: 220 * amount
    offset: restless * 0.13 * sin(age * [1..3, 1..3, 1..3] + tau * [rand(), rand(), rand()])
    size: scale * (0.02 + 0.04 * rand() ^ 4)
    draw: {intensity: 3.5 + 3 * sin(age * (2..6) + id)}
