description: Autumn leaves that swing down through a gusting wind
camera: {position: [0, 0, 8], look_at: [0, 0, 0], fov: 35}
background: "#18222b"
emitters:
  leaves:
    position: [-2, 3.6, 0]
    shape: {box: {size: [14, 0.5, 5]}}
    rate: 60
    life: 8
    velocity: [0, -1, 0]
    forces:
      - gravity: [0, -9.81, 0]
      - drag: {quadratic: 4..9}
      - wind: [0.8 + noise(t * 0.6), 0, 0]
      - flutter: 0.15..0.35
    size: [0.18, 0.03 + 0.08 * abs(sin(age * (2..4) + id))]
    angle: 35 * velocity.x + (-50..10)
    color: {pick: [gold, darkorange, chocolate, firebrick]}
    draw: {as: disc, blend: alpha}
