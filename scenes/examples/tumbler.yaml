description: Beads shut in a turning box
camera: {position: [0, 0.6, 7], look_at: [0, 0, 0], fov: 32}
post: {bloom: 0.4}

objects:
  drum: {box: 2.2, rotation: [20, 25 * t, 70 * t], visible: false}

emitters:
  beads:
    bursts: [{count: 6000}]
    shape: {sphere: {radius: 0.2}}
    life: forever
    spread: 180
    speed: 1..5
    forces: [gravity: [0, -4, 0]]
    collide: {bounce: 0.5..0.9, friction: 0.6, scatter: 0.2, stick: 0.04}
    size: 0.03
    color: mix(deeppink, gold, smoothstep(0, 4, speed))
    draw: {intensity: 2}
