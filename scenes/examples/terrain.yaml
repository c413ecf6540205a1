description: Rain finds the valleys of a moonlit landscape
prewarm: 5
camera: {position: [0, 7, 13], look_at: [0, 0.3, 0], fov: 32}
post: {bloom: 0.3}

lights:
  moon: {sun: [-1, 0.5, -0.4], color: "#a8c0ff", intensity: 0.5}
  fill: {ambient: "#1c2436"}

objects:
  hills: {terrain: {size: 14, height: 2.6, octaves: 3}, material: {texture: rock, moss: 0.3}}

emitters:
  rain:
    position: [0, 3, 0]
    shape: {disc: {radius: 5.5}}
    rate: 24000
    life: 3..5
    velocity: [0, -9, 0]
    forces: [gravity: [0, -9.81, 0], drag: 2.5]
    collide: {with: hills, bounce: 0, friction: 0.05, radius: 0.03}
    size: 0.025
    color: mix(dodgerblue, aquamarine, smoothstep(0.6, 2, position.y))
    alpha: {over_life: {0: 0, 0.06: 0.1, 0.12: 0.7, 1: 0}}
