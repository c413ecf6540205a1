# A dump has no gas, so the motes stand for it: their paths depend on every stage of every step.
objects:
  floor: {plane: {}}
  paddle: {box: [0.5, 0.1, 0.5], position: [0.3 * sin(t * 3), 0.8, 0], rotation: [0, 0, 50 * t]}
gases:
  air:
    box: [1.5, 2, 1.5]
    cells: 24
    detail: 2
    steps: 30
    buoyancy: 6
    weight: 0.5
    swirl: 1
    disturbance: 1
    eddies: 1
    viscosity: 0.001
    burn: 4
    cooling: 2
    soot: 0.3
    expansion: 0.4
    fade: 0.5
    forces: [wind: [0.2 * sin(t), 0, 0.1], turbulence: 1]
    collide: all
emitters:
  burner:
    position: [0, 0.1, 0]
    shape: {disc: 0.2}
    rate: 200
    life: 0.1
    speed: 0.5
    size: 0.2
    color: red..blue
    feed: {fuel: 1, heat: 1, smoke: 0.5}
  motes: {position: [0, 0.3, 0], shape: {sphere: 0.25}, rate: 60, life: 2, forces: [flow: air]}
