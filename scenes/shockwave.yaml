description: A ring of energy that races out from a flash
params:
  color: "#58b8ff"
  color2: "#6a3cff"   # of its wake
  amount: 1
  size: 1
  tilt: 0       # degrees: 0 faces the camera, 75 lies on the ground
locals:
  axis: [0, sin(radians(tilt)), cos(radians(tilt))]
duration: 3
camera: {position: [0, 0, 14], look_at: [0, 0, 0], frame: 8.4}
post: {bloom: 0.5}

emitters:
  wake: &front
    bursts: {at: 0.1, count: 1}
    life: 2
    speed: 0
    size: size * 7.2 * (1 - exp(-3 * age))
    color: color2
    alpha: 0.5 * (1 - age / life) ^ 3
    draw: {as: {ring: {thickness: 0.4, softness: [0.95, 0.05]}}, facing: axis, blend: add}
  edge:
    <<: *front
    color: color
    alpha: (1 - age / life) ^ 3
    draw: {as: {ring: {thickness: 0.05, softness: [0.8, 0.2]}}, facing: axis, blend: add, intensity: 5}
  echo:
    <<: *front
    bursts: {at: 0.24, count: 1}
    life: 1
    size: size * 5.6 * (1 - exp(-3 * age))
    color: color
    alpha: (1 - age / life) ^ 3
    draw: {as: {ring: {thickness: 0.025, softness: 0.5}}, facing: axis, blend: add}
  wisps: &thrown
    rotation: [-tilt, 0, 0]
    shape: {ring: {radius: 0.02 * size, normal: [0, 0, 1]}}
    bursts: {at: 0.1, count: 110 * amount}
    life: 1.3..2.7
    outward: size * (9.2..10.2)
    forces: [drag: 3, turbulence: {strength: "size * 3 * min(age, 1)", scale: 0.9}]
    size: size * (0.8..1.3) * (1.1 - exp(-3 * age))
    angle: 0..360
    color: {over_life: [color, color2]}
    alpha: (1 - age / life) ^ 2.5
    draw: {as: {puff: {erosion: 0.35 + 0.6 * age / life, detail: 1.2, churn: 1.5}}, blend: add, intensity: 0.6}
  sparks:
    <<: *thrown
    bursts: {at: 0.1, count: 5000 * amount}
    life: 0.9 + 1.9 * rand() ^ 2
    outward: size * (10.8 - 6 * rand() ^ 5 * (1 + noise(position / size * 250)))
    size: size * (0.005 + 0.016 * rand() ^ 6)
    angle: 0
    draw: {as: {streak: 0.04}, intensity: 3}
  flash:
    bursts: {at: 0.1, count: 2}
    life: 0.4
    speed: 0
    size: size * if(index, [9, 0.25], [3, 3])
    color: mix(color, white, 0.4)
    alpha: (1 - age / life) ^ 4
    draw: {intensity: 6}
