description: A blaze with licking flames and rising embers
params:
  amount: 1
  wind: 0
camera: {position: [0, 1.1, 4.6], look_at: [0, 1.05, 0], fov: 34}
post: {bloom: 0.35}

emitters:
  flames:
    shape: {disc: {radius: 0.36}}
    rate: 9000 * amount
    life: (0.5..1.1) * (1.15 - length(position) * 1.6)
    speed: 0.3..0.7
    spread: 12
    forces:
      - gravity: [wind - position.x * 4, 3.6, -position.z * 4]
      - gravity: "[noise(position.y * 3 - t * 5, position.x * 4, position.z * 3), 0, 0] * 14 * (0.3 + position.y)"
      - drag: 1.8
    size: {over_life: {0: 0.16, 0.3: 0.2, 1: 0.04}}
    color: blackbody(2500 - 1300 * age / life)
    alpha: {over_life: {0: 0, 0.15: 1, 0.6: 0.6, 1: 0}}
    draw: {intensity: 0.1}
