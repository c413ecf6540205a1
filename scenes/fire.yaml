description: A blaze with licking flames and rising embers
params:
  amount: 1   # of flame
  wind: 0     # m/s^2, to the right
camera: {position: [0, 1.05, 4.2], look_at: [0, 1.0, 0], fov: 32}
post: {bloom: 0.3}

emitters:
  flames:
    shape: {disc: {radius: 0.42}}
    rate: 16000 * amount
    # Life follows a drifting pattern over the base, so that the flame parts into tongues.
    life: (0.8..1) * (1 - length(position) * 1.1) * (0.85 + 0.75 * noise(position.x * 6, position.z * 3, t * 2.5))
    speed: 0.5
    spread: 3
    forces:
      - gravity: [wind - position.x * 5, 13, -position.z * 5]
      - turbulence: {strength: "1.5 + 6 * min(position.y, 0.8)", scale: 0.42, octaves: 3, roughness: 0.75, drift: [0, 1.6, 0], evolve: 1}
      - drag: 6
    size: [0.085 - 0.055 * age / life, 0.17]
    color: blackbody(2300 - 900 * age / life)
    alpha: {over_life: {0: 0, 0.12: 0.45, 0.55: 1, 0.8: 0.6, 1: 0}}
    draw: {intensity: 0.085}
  embers:
    shape: {disc: {radius: 0.35}}
    position: [0, 0.2, 0]
    rate: 45 * amount * (1 + 0.8 * noise(t * 1.3))
    life: 0.7..1.7
    speed: 0.8..2
    forces:
      - gravity: [wind, 2.6, 0]
      - turbulence: {strength: 5, scale: 0.5, drift: [0, 1, 0]}
      - drag: 2
    size: 0.006..0.013
    color: blackbody(2400 - 1100 * age / life)
    alpha: {over_life: {0: 0, 0.1: 1, 0.6: 0.6, 1: 0}}
    draw: {intensity: 9 + 7 * noise(t * 9 + id * 3.3)}
