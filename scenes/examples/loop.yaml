description: Embers that live longer than the loop they drift in
duration: 3
loop: true
camera: {position: ["0.3 * sin(t * tau / 3)", 0, 6], look_at: [0, 0, 0], fov: 30}
post: {bloom: 0.5}

emitters:
  embers:
    position: [0, -1.6, 0]
    shape: {box: {size: [7, 1, 5]}}
    rate: 350
    life: 4..8
    speed: 0.2..0.6
    forces: [gravity: [0, 0.45, 0], turbulence: {strength: 0.7, scale: 1.2}, drag: 1]
    size: 0.012 + 0.05 * rand() ^ 6
    color: blackbody(2600 - 1200 * age / life)
    alpha: {over_life: {0: 0, 0.15: 1, 1: 0}}
    draw: {intensity: 6 + 4 * noise(age * 3 + id)}
