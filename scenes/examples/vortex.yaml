description: Embers drawn up into a whirlwind
camera: {position: [0, 3, 9], look_at: [0, 1.9, 0], fov: 34}
post: {bloom: 0.5}
emitters:
  embers:
    position: ["2.2 * cos(id % 5 * tau / 5 + t)", 0, "2.2 * sin(id % 5 * tau / 5 + t)"]
    shape: {sphere: {radius: 0.15}}
    rate: 14000
    life: 2.5..4.5
    speed: 0
    forces:
      - vortex: {speed: 4, radius: 0.6, pull: 1.9 - 1.1 * position.y, lift: 2.2}
      - turbulence: {strength: 2.5, scale: 0.7}
    size: 0.008 + 0.025 * rand() ^ 6
    color: blackbody(1700 + 350 * speed)
    alpha: {over_life: [0, 1, 1, 0.6, 0]}
    draw: {intensity: 2}
