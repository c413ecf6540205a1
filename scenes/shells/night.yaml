description: A lake at night, for a firework show to extend
params:
  center: [0, 0, 0]            # the middle of the nearest mortars, on the water
  width: 260                   # the stretch of sky that stays in view, in metres
  height: 200
  depth: 0                     # how far behind `center` the mortars reach
  distance: max(1.9 * height, 0.9 * width)

camera:
  position: [center.x, center.y + 0.03 * height, center.z + distance]
  look_at: [center.x, center.y + 0.39 * height, center.z]
  frame: [1.1 * width, 1.36 * height]
  shutter: 180
post: {bloom: 0.4}
sky: {top: "#020309", horizon: "#121a2e", bottom: "#020308", height: 7}

lights:
  sky: {ambient: "#161c2c"}

objects:
  lake:
    plane: {}
    position: center
    material: {color: "#020408", reflect: 0.3, ripple: 0.7, specular: 9, shininess: 120}
    scenery: true
  shore:
    terrain: {size: [18, 0.6], height: 0.12, scale: 1.2, octaves: 4, detail: 90}
    rotation: [22, 0, 0]       # dips its near edge under the water
    scale: distance / 2
    position: [center.x, center.y - 0.002 * distance, center.z - depth - 2.5 * distance]
    material: {color: "#202428"}
    scenery: true
