description: Sparks pour over a ball and skitter across the floor
prewarm: 3
camera: {position: [0, 2.2, 8], look_at: [0, 1.4, 0], fov: 32}
post: {bloom: 0.5}
fog: {density: 0.04}

lights:
  fill: {ambient: "#202838"}
  rim: {sun: [-1, 0.6, 0.4], color: "#8fb0ff", intensity: 0.15}

objects:
  floor: {plane: {}, material: {color: "#303034"}}
  ball: {sphere: 0.9, position: [0.25 * sin(t), 1.2, 0], material: {color: "#707078"}}

emitters:
  sparks:
    position: [0, 3.9, 0]
    shape: {disc: {radius: 0.3}}
    rate: 9000
    life: 1.5..3
    direction: [0, -1, 0]
    spread: 5
    speed: 1..2
    forces: [gravity: [0, -9.81, 0]]
    collide:
      - {with: ball, bounce: 0.35 * rand() ^ 3, scatter: 0.2}
      - {with: floor, bounce: 0.2..0.5, friction: 0.25, scatter: 0.15}
    size: 0.012..0.028
    color: blackbody(3300 - 1900 * age / life)
    alpha: 1 - age / life
    light: {reach: 0.035}
    draw: {intensity: 4}
