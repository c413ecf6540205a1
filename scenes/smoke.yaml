description: A plume of smoke that curls as it rises
params:
  tint: "#c9ccd4"
  amount: 1
  wind: 0.12   # m/s^2, to the right
duration: 6
camera: {position: [0, 1.25, 5], look_at: [0, 1.25, 0], fov: 30}

emitters:
  plume:
    shape: {ring: {radius: 0.04, width: 0.02}}
    rate: 5000 * amount
    life: 3..4.5
    direction: [0, 1, 0]
    speed: 0.7
    forces:
      - gravity: [wind, 2.6, 0]
      - turbulence: {strength: "min(0.1 + age * 0.7, 1.3)", scale: 0.45, octaves: 3, drift: [0, 0.5, 0], evolve: 0.15}
      - drag: 4
    size: 0.035 + 0.04 * age
    color: tint
    alpha: 0.035 * smoothstep(0, 0.25, age) * (1 - age / life) ^ 1.5 / (1 + age)
    draw: {blend: alpha}
